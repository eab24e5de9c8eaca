#pragma once

#include "ui/canvas/gesture.h"

#include <QImage>
#include <QWidget>

namespace stowage::ui {

// A cached picture, seen through a camera. A press on it becomes a click or a gesture, and the wheel zooms.
class Canvas : public QWidget {
    Q_OBJECT

public:
    // Only while there is something to show.
    virtual Viewport viewport() const = 0;

    // While a box is held, the axes must hold still.
    bool isHoldingBox() const { return m_gesture && m_gesture->held(); }

    // About the middle of the view.
    void zoomBy(double factor);

signals:
    void boxReleased();
    void editRequested(stowage::ui::Field field);

protected:
    Canvas(const QString& name, Workbench& bench, Camera& camera, Selection& selection);

    // Null while there is nothing to point at.
    virtual ScenePtr sceneInReach() const = 0;
    virtual std::optional<ItemId> itemUnder(QPointF /*position*/) const { return std::nullopt; }
    virtual void paintPicture(QPainter& painter) = 0;
    virtual void hover(std::optional<QPointF> position) = 0;
    virtual QString tipAt(QPointF position) const = 0;
    virtual void click(const Press& press) = 0;
    // For the left button. Null, to pan.
    virtual std::unique_ptr<Gesture> gestureFor(const Press& press) = 0;
    // By what factor the heights may still spread, and by what if the user asks for just that.
    virtual double roomToSpread(bool asked) const = 0;
    // Right and Down are 1, Left and Up are -1.
    virtual void stepAcross(int direction, Qt::KeyboardModifiers modifiers) = 0;
    virtual void stepDown(int direction) = 0;

    Workbench& bench() const { return m_bench; }
    Camera& camera() const { return m_camera; }
    Selection& selection() const { return m_selection; }
    const std::optional<Press>& press() const { return m_press; }
    const Gesture* gesture() const { return m_gesture.get(); }

    const QImage& picture();
    void invalidate();
    void panAcross(int direction) { m_camera.pan(0.15 * direction, 0); }
    void endGesture();

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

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
