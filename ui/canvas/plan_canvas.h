#pragma once

#include "ui/canvas/gesture.h"
#include "ui/canvas/motion.h"
#include "ui/canvas/staging.h"
#include "ui/document/workbench.h"

#include <QImage>
#include <QWidget>

namespace stowage::ui {

// Shows a scene through a camera, and lets the user look around, select and, if it is editable, drag. Hover and
// selection are drawn over a cached picture.
class PlanCanvas : public QWidget {
    Q_OBJECT

public:
    enum class Use : std::uint8_t { Viewing, Editing };

    PlanCanvas(Workbench& bench, Camera& camera, Selection& selection, Use use);

    // The camera's world must have a band for each of the scene's arenas.
    void setScene(ScenePtr scene);
    const ScenePtr& scene() const { return m_scene; }
    Viewport viewport() const;

    void setStaging(Staging staging);
    const Staging& staging() const { return m_staging; }

    // While a box is held, the axes must hold still.
    bool isHoldingBox() const { return m_gesture && m_gesture->held(); }
    bool isMoving() const { return m_motion.isRunning(); }

    // Beside the selection.
    void showRefusal(const Error& error);

    // Shown in place of a scene.
    void setPlaceholder(const QString& text);

    // About the middle of the view.
    void zoomBy(double factor);

signals:
    void boxReleased();
    void editRequested(stowage::ui::Field field);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    Displacement displacement() const;
    std::optional<ItemId> currentItem() const;
    bool canGrip(const Scene& scene, ItemId item) const;
    std::optional<OpId> opLabelAt(QPointF position) const;
    std::unique_ptr<Gesture> gestureFor(const Press& press);
    void paintHandles(QPainter& painter, const PixelRect& box) const;
    void shiftOrPan(int direction, Qt::KeyboardModifiers modifiers);
    std::optional<ItemId> itemUnder(QPointF position) const;
    void invalidate();
    void refreshPicture();
    void refreshSelection();
    void setHovered(std::optional<ItemId> item);
    void click(const Press& press);
    void zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers);
    void selectNeighbour(int direction);
    void endGesture();

    Workbench& m_bench;
    Camera& m_camera;
    Selection& m_selection;
    Use m_use;
    ScenePtr m_scene;
    Staging m_staging;
    Motion m_motion;
    QString m_placeholder;
    QImage m_picture;
    std::optional<Viewport> m_pictured;  // What m_picture shows; nothing if it is out of date.
    std::vector<ItemId> m_selected;
    std::vector<ItemId> m_concurrent;  // Those that could be live beside a lone selected item.
    std::optional<ItemId> m_hovered;
    std::optional<Press> m_press;
    bool m_doubleClicked = false;
    std::unique_ptr<Gesture> m_gesture;
};

}  // namespace stowage::ui
