// The drags that change nothing in the document.
#include "ui/canvas/gesture.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/scene/draw_list.h"

namespace stowage::ui {
namespace {

class Pan final : public Gesture {
public:
    Pan(Press press, Camera& camera) : m_press(std::move(press)), m_camera(camera) {}

    void move(QPointF position) override {
        const Viewport& start = m_press.viewport;
        const double steps = (m_press.position.x() - position.x()) / start.pixelsPerStep();
        const double heights = (position.y() - m_press.position.y()) / start.pixelsPerHeight();
        m_camera.show({start.steps.from + steps, start.steps.to + steps},
                      {start.heights.from + heights, start.heights.to + heights});
    }
    void cancel() override { move(m_press.position); }
    Qt::CursorShape cursor() const override { return Qt::ClosedHandCursor; }

private:
    Press m_press;
    Camera& m_camera;
};

class Lasso final : public Gesture {
public:
    Lasso(Press press, Selection& selection, const Theme& theme)
        : m_press(std::move(press)), m_selection(selection), m_colour(theme.accent) {}

    void move(QPointF position) override { m_area = QRectF(m_press.position, position).normalized(); }
    void release() override {
        const PixelRect area{m_area.left(), m_area.top(), m_area.right(), m_area.bottom()};
        m_selection.setItems(m_press.scene->problem(), itemsIn(*m_press.scene, m_press.viewport, area));
    }
    void paint(QPainter& painter) const override {
        painter.setPen(m_colour);
        painter.setBrush(withAlpha(m_colour, 0.12));
        painter.drawRect(m_area);
    }
    Qt::CursorShape cursor() const override { return Qt::CrossCursor; }

private:
    Press m_press;
    Selection& m_selection;
    QColor m_colour;
    QRectF m_area;
};

}  // namespace

std::unique_ptr<Gesture> makePanGesture(const Press& press, Camera& camera) {
    return std::make_unique<Pan>(press, camera);
}

std::unique_ptr<Gesture> makeLassoGesture(const Press& press, Selection& selection, const Theme& theme) {
    return std::make_unique<Lasso>(press, selection, theme);
}

}  // namespace stowage::ui
