// The drags that change the document. Each move is a preview, and the release makes one undo step of it.
#include "core/order/reorder.h"
#include "core/verify/verdict.h"
#include "ui/canvas/box_painter.h"
#include "ui/canvas/gesture.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/strings.h"

#include <bit>
#include <cmath>

namespace stowage::ui {
namespace {

std::int64_t nearestWhole(double value) {
    constexpr double most = static_cast<double>(maxBytes) / 2;
    return std::llround(std::clamp(value, -most, most));
}

class PreviewGesture : public Gesture {
public:
    PreviewGesture(Press press, Workbench& bench, QString title)
        : m_press(std::move(press)), m_bench(bench), m_title(std::move(title)) {}

    void move(QPointF position) final {
        m_position = position;
        preview(position);
    }
    void release() override { m_bench.session.keepPreview(m_title); }
    void cancel() final { m_bench.session.dropPreview(); }
    bool changesDocument() const final { return true; }

protected:
    virtual void preview(QPointF position) = 0;

    void setOutcome(const Status& done) { m_refusal = done ? QString() : asSentence(uiText(done.error().message)); }
    bool isRefused() const { return !m_refusal.isEmpty(); }

    // The note says why the last preview was refused, or else gives `text`.
    void paintNote(QPainter& painter, const QString& text) const {
        drawNoteAt(painter, m_position, m_press.viewport.plot, isRefused() ? m_refusal : text, isRefused(),
                   m_bench.theme());
    }

    std::string arenaChange() const {
        if (!m_bench.planJob.sceneIsCurrent()) return "…";
        return formatByteChange(footprintOf(m_bench.planJob.scene()->solution()) -
                                footprintOf(m_press.scene->solution()));
    }

    const Press& press() const { return m_press; }
    Workbench& bench() const { return m_bench; }

private:
    Press m_press;
    Workbench& m_bench;
    QString m_title;
    QPointF m_position;
    QString m_refusal;
};

class MoveOp final : public PreviewGesture {
public:
    MoveOp(const Press& press, Workbench& bench, OpId op)
        : PreviewGesture(press, bench, u"Move Operator"_s),
          m_start(stepOf(press.scene->problem().graph.originalOf(op))),
          m_mover(bench.editor.moverOf(press.scene->problem(), op)),
          m_step(m_start),
          m_unrolledSteps(stepOf(op) - m_start) {
        if (!m_mover) setOutcome(fail(m_mover.error()));
    }

    Qt::CursorShape cursor() const override { return m_mover ? Qt::ClosedHandCursor : Qt::ForbiddenCursor; }

    void paint(QPainter& painter) const override {
        const Viewport& view = press().viewport;
        const auto shade = [&](Lifetime steps, double alpha) {
            const PixelRect area = view.columnsOf({steps.first + m_unrolledSteps, steps.last + m_unrolledSteps});
            painter.fillRect(cutTo(area, view.plot), withAlpha(bench().theme().accent, alpha));
        };
        if (m_mover) shade(m_mover->range(), 0.08);
        shade({m_step, m_step}, 0.18);
        paintNote(painter, m_mover ? proposal() : QString());
    }

private:
    void preview(QPointF position) override {
        if (!m_mover) return;
        const double steps = (position.x() - press().position.x()) / press().viewport.pixelsPerStep();
        const Step step = m_mover->landingFor(m_start + std::llround(steps));
        if (step == m_step) return;
        setOutcome(bench().session.preview(m_mover->moveTo(step)));
        if (!isRefused()) m_step = step;
    }

    QString proposal() const {
        if (m_mover->range().length() == 1) return u"Its dependencies allow no other step."_s;
        return uiText("to step {}, within {} · arena {}", m_step, formatSteps(m_mover->range()), arenaChange());
    }

    Step m_start;
    Result<OpMover> m_mover;
    Step m_step;
    Step m_unrolledSteps;  // Unrolled loops before the op draw it this many steps later than the document has it.
};

// A drag that changes or adds a tensor, and draws that tensor's box under the pointer.
class EditGesture : public PreviewGesture {
public:
    using PreviewGesture::PreviewGesture;

    void paint(QPainter& painter) const final {
        const Theme& theme = bench().theme();
        const Scene& scene = *bench().planJob.scene();
        const Viewport& view = press().viewport;
        const auto item = findItem(scene.problem(), *held());
        if (item && bench().planJob.sceneIsCurrent() && indexOf(scene.boxOf(*item).arena) < view.world.bands.size())
            paintOutline(painter, view.rectOf(scene.boxOf(*item)), view, QPen(theme.accentText, 1.5, Qt::DashLine));
        const PixelRect rect = view.rectOf(m_box);
        painter.setOpacity(0.9);
        if (item) paintShapes(painter, scene, view, theme, {.boxes = {{*item, rect}}});
        painter.setOpacity(1);
        paintOutline(painter, rect, view, QPen(isRefused() ? theme.bad : theme.text, 2));
        paintNote(painter, uiText("{} · arena {}", proposal(), arenaChange()));
    }

protected:
    virtual Result<Edit> propose(QPointF position) = 0;
    virtual std::string proposal() const = 0;

    // Rounds to a multiple of the alignment that is a few pixels tall.
    Bytes snapped(double bytes, Bytes alignment) const {
        const auto fewPixels = static_cast<std::uint64_t>(nearestWhole(bytesIn(3)));
        const Bytes quantum = alignUp(static_cast<Bytes>(std::bit_floor(fewPixels | 1U)), alignment);
        return nearestWhole(bytes / static_cast<double>(quantum)) * quantum;
    }

    Bytes snappedSize(double bytes) const {
        const Bytes alignment = bench().session.document().options.alignmentInForce();
        return std::max(snapped(bytes, alignment), alignment);
    }

    double bytesAbovePress(QPointF position) const { return bytesIn(press().position.y() - position.y()); }

    // The box as the pointer holds it, which need not be where the planner then puts it.
    Box& box() { return m_box; }
    const Box& box() const { return m_box; }

private:
    void preview(QPointF position) final {
        setOutcome(propose(position).and_then([&](Edit edit) { return bench().session.preview(std::move(edit)); }));
    }

    double bytesIn(double pixels) const {
        return pixels / press().viewport.pixelsPerHeight() / press().viewport.world.bands[m_box.arena].scale;
    }

    Box m_box;
};

// A drag on an existing box.
class BoxGesture : public EditGesture {
public:
    BoxGesture(const Press& press, Workbench& bench, QString title) : EditGesture(press, bench, std::move(title)) {
        box() = start();
    }

    std::optional<Origin> held() const final { return item().origin; }

protected:
    const Item& item() const { return press().scene->problem().items[*press().item]; }
    Box start() const { return press().scene->boxOf(*press().item); }
};

class Shift final : public BoxGesture {
public:
    Shift(const Press& press, Workbench& bench, Grip grip)
        : BoxGesture(press, bench, u"Change Lifetime"_s), m_grip(grip) {
        // The whole selection moves, as far as its most constrained member allows.
        const Problem& problem = press.scene->problem();
        for (const ItemId id : bench.selection.itemsIn(problem)) {
            const Item& member = problem.items[id];
            if (!member.origin.tensor()) continue;
            m_least = std::max(m_least, grip == Grip::Last ? 1 - member.life.length() : -member.life.first);
            m_most = std::min(m_most, grip == Grip::First ? member.life.length() - 1 : maxStep - member.life.last);
        }
    }

    Qt::CursorShape cursor() const override { return m_grip == Grip::Body ? Qt::ClosedHandCursor : Qt::SizeHorCursor; }

private:
    Result<Edit> propose(QPointF position) override {
        const double dragged = (position.x() - press().position.x()) / press().viewport.pixelsPerStep();
        const Step steps = std::clamp(nearestWhole(dragged), m_least, m_most);
        const Step first = m_grip == Grip::Last ? 0 : steps;
        const Step last = m_grip == Grip::First ? 0 : steps;
        if (m_grip == Grip::Body) box().offset = start().offset + nearestWhole(bytesAbovePress(position));
        auto edit = bench().editor.shiftOfSelection(first, last);
        if (edit && item().origin.tensor()) box().life = {start().life.first + first, start().life.last + last};
        return edit;
    }

    std::string proposal() const override { return formatSteps(box().life); }

    Grip m_grip;
    Step m_least = -maxStep;
    Step m_most = maxStep;
};

class Resize final : public BoxGesture {
public:
    Resize(const Press& press, Workbench& bench) : BoxGesture(press, bench, u"Resize"_s) {}
    Qt::CursorShape cursor() const override { return Qt::SizeVerCursor; }

private:
    Result<Edit> propose(QPointF position) override {
        const double wanted = static_cast<double>(start().size) + bytesAbovePress(position);
        const bool backAtStart = std::abs(position.y() - press().position.y()) < 2;
        box().size = backAtStart ? item().size : snappedSize(wanted);
        return bench().editor.changeOf(item().origin, Field::Size, box().size);
    }

    std::string proposal() const override { return formatBytesLosslessly(box().size); }
};

class Pin final : public BoxGesture {
public:
    Pin(const Press& press, Workbench& bench) : BoxGesture(press, bench, u"Pin"_s) {}
    Qt::CursorShape cursor() const override { return Qt::SizeVerCursor; }

private:
    Result<Edit> propose(QPointF position) override {
        const double wanted = static_cast<double>(start().offset - item().offsetInBlock) + bytesAbovePress(position);
        const Bytes alignment = press().scene->problem().blocks[item().block].alignment;
        box().offset = std::max<Bytes>(snapped(wanted, alignment), 0) + item().offsetInBlock;
        return bench().editor.changeOf(item().origin, Field::Pin, box().offset);
    }

    std::string proposal() const override { return "pinned at " + formatBytesLosslessly(box().offset); }
};

class Draw final : public EditGesture {
public:
    Draw(const Press& press, Workbench& bench)
        : EditGesture(press, bench, u"Add Tensor"_s),
          m_addition(additionOf(bench.session.document(), {{.name = "new"}})) {
        box().arena = press.viewport.arenaAt(press.position.y());
        m_addition.inserted.front().second.pool = press.scene->solution().plan().arenas[box().arena].pool;
    }

    void release() override {
        const bool added = bench().session.isPreviewing();
        EditGesture::release();
        if (added) bench().selection.set({*held()});
    }
    Qt::CursorShape cursor() const override { return Qt::CrossCursor; }
    std::optional<Origin> held() const override { return m_addition.inserted.front().first; }

private:
    Result<Edit> propose(QPointF position) override {
        const Viewport& view = press().viewport;
        const QRectF area = QRectF(press().position, position).normalized();
        box().life = view.stepsBetween(area.left(), area.right());
        box().size = snappedSize(std::abs(bytesAbovePress(position)));
        box().offset = nearestWhole(view.world.bands[box().arena].offsetAt(view.heightAt(area.bottom())));
        Tensor& tensor = m_addition.inserted.front().second;
        tensor.size = box().size;
        tensor.first = box().life.first;
        tensor.last = box().life.last;
        return m_addition;
    }

    std::string proposal() const override {
        return fmt::format("{}, {}", formatBytesLosslessly(box().size), formatSteps(box().life));
    }

    Edit m_addition;
};

}  // namespace

Grip gripAt(const PixelRect& box, QPointF position) {
    // The edges of a small box leave its middle to the body.
    const double across = std::min(6.0, box.width() / 4);
    if (position.x() <= box.left + across) return Grip::First;
    if (position.x() >= box.right - across) return Grip::Last;
    return position.y() <= box.top + std::min(5.0, box.height() / 4) ? Grip::Top : Grip::Body;
}

Qt::CursorShape cursorFor(Grip grip) {
    if (grip == Grip::Body) return Qt::OpenHandCursor;
    return grip == Grip::Top ? Qt::SizeVerCursor : Qt::SizeHorCursor;
}

std::unique_ptr<Gesture> makeMoveOpGesture(const Press& press, Workbench& bench, OpId op) {
    return std::make_unique<MoveOp>(press, bench, op);
}

std::unique_ptr<Gesture> makeEditGesture(const Press& press, Workbench& bench) {
    if (!press.item) return std::make_unique<Draw>(press, bench);
    const Origin origin = press.scene->problem().items[*press.item].origin;
    if (!bench.selection.contains(origin)) bench.selection.set({origin});
    // Alt is only a second way, since most window managers keep it for moving the window.
    if (press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) return std::make_unique<Pin>(press, bench);
    const Grip grip = gripAt(press.viewport.rectOf(press.scene->boxOf(*press.item)), press.position);
    if (grip == Grip::Top) return std::make_unique<Resize>(press, bench);
    return std::make_unique<Shift>(press, bench, grip);
}

}  // namespace stowage::ui
