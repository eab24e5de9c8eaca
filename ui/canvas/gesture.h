#pragma once

#include "ui/canvas/camera.h"

#include <QPointF>

class QPainter;

namespace stowage::ui {

struct Theme;

// One drag on the canvas. It is made when the pointer first moves, and ends in release() or, on Escape, in cancel().
class Gesture {
public:
    Gesture() = default;
    Gesture(const Gesture&) = delete;
    Gesture& operator=(const Gesture&) = delete;
    virtual ~Gesture() = default;

    virtual void move(QPointF position) = 0;
    virtual void release() {}
    virtual void cancel() = 0;
    virtual void paint(QPainter& /*painter*/, const Theme& /*theme*/) const {}
    virtual Qt::CursorShape cursor() const = 0;
};

class PanGesture final : public Gesture {
public:
    PanGesture(Camera& camera, Viewport start, QPointF grip)
        : m_camera(camera), m_start(std::move(start)), m_grip(grip) {}

    void move(QPointF position) override {
        const double steps = (m_grip.x() - position.x()) / m_start.pixelsPerStep();
        const double heights = (position.y() - m_grip.y()) / m_start.pixelsPerHeight();
        m_camera.show({m_start.steps.from + steps, m_start.steps.to + steps},
                      {m_start.heights.from + heights, m_start.heights.to + heights});
    }
    void cancel() override { m_camera.show(m_start.steps, m_start.heights); }
    Qt::CursorShape cursor() const override { return Qt::ClosedHandCursor; }

private:
    Camera& m_camera;
    Viewport m_start;
    QPointF m_grip;
};

}  // namespace stowage::ui
