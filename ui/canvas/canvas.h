#pragma once

#include "ui/canvas/gesture.h"

#include <QImage>
#include <QWidget>

class QMenu;

namespace stowage::ui {

// A cached picture, seen through a camera. A press on it becomes a click or a gesture, and the wheel zooms.
class Canvas : public QWidget {
    Q_OBJECT

public:
    // This may be called only while there is something to show.
    virtual Viewport viewport() const = 0;

    // While a box is held, the axes must hold still.
    bool isHoldingBox() const { return m_gesture && m_gesture->held(); }

    // Zooms about the middle of the view.
    void zoomBy(double factor);

signals:
    void boxReleased();
    void editRequested(stowage::ui::Field field);
    void explanationRequested();

protected:
    Canvas(const QString& name, Workbench& bench, Camera& camera, Selection& selection);

    // The scene that takes input, or null if there is nothing to point at.
    virtual ScenePtr interactiveScene() const = 0;
    virtual std::optional<ItemId> itemUnder(QPointF /*position*/) const { return std::nullopt; }
    virtual void paintPicture(QPainter& painter) = 0;
    virtual void hover(std::optional<QPointF> position) = 0;
    virtual QString tipAt(QPointF position) const = 0;
    virtual void click(const Press& press) = 0;
    // The gesture that a drag with the left button starts. If it is null, the drag pans.
    virtual std::unique_ptr<Gesture> gestureFor(const Press& press) = 0;
    // The largest factor by which heights may still be zoomed. It is larger if the user zooms the heights only.
    virtual double mostHeightZoom(bool heightsOnly) const = 0;
    // Adds a command for each gesture that could start at this position.
    virtual void fillMenu(QMenu& menu, QPointF position) = 0;
    // These handle the arrow keys. The direction is 1 for Right and Down, and -1 for Left and Up.
    virtual void onLeftOrRight(int direction, Qt::KeyboardModifiers modifiers) = 0;
    virtual void onUpOrDown(int direction) = 0;

    Workbench& bench() const { return m_bench; }
    Camera& camera() const { return m_camera; }
    Selection& selection() const { return m_selection; }
    const std::optional<Press>& press() const { return m_press; }
    const Gesture* gesture() const { return m_gesture.get(); }

    const QImage& picture();
    void invalidate();
    void panAcross(int direction) { m_camera.pan(0.15 * direction, 0); }
    void cancelGesture();
    void endGesture();
    // Adds a command that may be refused.
    void addCommand(QMenu& menu, const QString& text, const std::function<Status()>& command);
    // Adds the commands that move an op by one step.
    void addMoveCommands(QMenu& menu, OpId op);
    Status moveOp(OpId op, int direction);

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers);

    Workbench& m_bench;
    Camera& m_camera;
    Selection& m_selection;
    QImage m_picture;
    bool m_pictureIsCurrent = false;
    std::optional<Press> m_press;
    std::unique_ptr<Gesture> m_gesture;
};

}  // namespace stowage::ui
