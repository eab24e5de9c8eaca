#pragma once

#include "ui/canvas/gesture.h"
#include "ui/document/workbench.h"

#include <QImage>
#include <QWidget>

namespace stowage::ui {

// Shows a scene through a camera, and lets the user look around and select. Hover and selection are drawn over a
// cached picture.
class PlanCanvas : public QWidget {
    Q_OBJECT

public:
    PlanCanvas(Workbench& bench, Camera& camera);

    // The camera's world must have a band for each of the scene's arenas.
    void setScene(ScenePtr scene);
    const ScenePtr& scene() const { return m_scene; }
    Viewport viewport() const;

    // Shown in place of a scene.
    void setPlaceholder(const QString& text);

    // About the middle of the view.
    void zoomBy(double factor);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Press {
        QPointF position;
        Qt::MouseButton button = Qt::NoButton;
        Qt::KeyboardModifiers modifiers;
        std::optional<ItemId> item;
    };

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
    ScenePtr m_scene;
    QString m_placeholder;
    QImage m_picture;
    std::optional<Viewport> m_pictured;  // What m_picture shows; nothing if it is out of date.
    std::vector<ItemId> m_selected;
    std::optional<ItemId> m_hovered;
    std::optional<Press> m_press;
    std::unique_ptr<Gesture> m_gesture;
};

}  // namespace stowage::ui
