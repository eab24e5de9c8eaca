#include "core/order/reorder.h"
#include "ui/canvas/brushwork.h"
#include "ui/canvas/gesture.h"
#include "ui/look/strings.h"

#include <QPainter>

namespace stowage::ui {
namespace {

class MoveOp final : public Gesture {
public:
    MoveOp(Press press, Workbench& bench, OpId shown)
        : m_press(std::move(press)),
          m_bench(bench),
          m_op(m_press.scene->problem().graph.originalOf(shown)),
          m_mover(bench.editor.moverOf(m_press.scene->problem(), shown)),
          m_step(stepOf(m_op)),
          m_shownAt(stepOf(shown) - stepOf(m_op)) {}

    void move(QPointF position) override {
        m_position = position;
        if (!m_mover) return;
        const double steps = (position.x() - m_press.position.x()) / m_press.viewport.pixelsPerStep();
        const Step step = m_mover->landingFor(stepOf(m_op) + std::llround(steps));
        if (step == m_step) return;
        const Status done = m_bench.session.preview(m_mover->moveTo(step));
        m_refusal = done ? std::nullopt : std::optional(done.error());
        if (done) m_step = step;
    }

    void release() override { m_bench.session.keepPreview(u"Move Operator"_s); }
    void cancel() override { m_bench.session.dropPreview(); }
    Qt::CursorShape cursor() const override { return m_mover ? Qt::ClosedHandCursor : Qt::ForbiddenCursor; }
    bool changesDocument() const override { return true; }

    void paint(QPainter& painter) const override {
        const Theme& theme = m_bench.theme();
        const PixelRect& plot = m_press.viewport.plot;
        const auto shade = [&](Lifetime steps, double alpha) {
            const PixelRect area{m_press.viewport.xOf(steps.first + m_shownAt), plot.top,
                                 m_press.viewport.xOf(steps.last + m_shownAt + 1), plot.bottom};
            painter.fillRect(cutTo(area, plot), withAlpha(theme.accent, alpha));
        };
        if (m_mover) shade(m_mover->range(), 0.08);
        shade({m_step, m_step}, 0.18);
        const auto refusal = m_mover ? m_refusal : m_mover.error();
        drawNoteAt(painter, m_position, plot, refusal ? asSentence(shown(refusal->message)) : proposal(),
                   refusal.has_value(), theme);
    }

private:
    QString proposal() const {
        if (m_mover->range().length() == 1) return u"Its dependencies allow no other step."_s;
        const Bytes growth = m_bench.planning.scene()->solution().total() - m_press.scene->solution().total();
        return shown("to step {}, within {} · arena {}", m_step, formatSteps(m_mover->range()),
                     m_bench.planning.sceneIsCurrent() ? formatByteChange(growth) : "…");
    }

    Press m_press;
    Workbench& m_bench;
    OpId m_op;
    Result<OpMover> m_mover;
    Step m_step;
    Step m_shownAt;  // How much later than in the document, where ccv has unrolled loops before it.
    QPointF m_position;
    std::optional<Error> m_refusal;
};

}  // namespace

std::unique_ptr<Gesture> makeMoveOpGesture(const Press& press, Workbench& bench, OpId op) {
    return std::make_unique<MoveOp>(press, bench, op);
}

}  // namespace stowage::ui
