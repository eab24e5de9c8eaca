// The drags that change the document. Each move is a preview, and the release makes one undo step of it.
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

class EditGesture : public Gesture {
public:
    EditGesture(Press press, Workbench& bench, QString title)
        : m_press(std::move(press)), m_bench(bench), m_title(std::move(title)) {}

    void move(QPointF position) final {
        m_position = position;
        const Status done =
            propose(position).and_then([&](Edit edit) { return m_bench.session.preview(std::move(edit)); });
        m_refusal = done ? QString() : asSentence(shown(done.error().message));
    }
    void release() override { m_bench.session.keepPreview(m_title); }
    void cancel() final { m_bench.session.dropPreview(); }
    bool changesDocument() const final { return true; }

    void paint(QPainter& painter) const final {
        const Theme& theme = m_bench.theme();
        const Scene& scene = *m_bench.planning.scene();
        const Viewport& view = m_press.viewport;
        const auto item = findItem(scene.problem(), *held());
        if (item && m_bench.planning.sceneIsCurrent() && indexOf(scene.boxOf(*item).arena) < view.world.bands.size())
            paintOutline(painter, view.rectOf(scene.boxOf(*item)), view, QPen(theme.accentText, 1.5, Qt::DashLine));
        const PixelRect rect = heldRect();
        painter.setOpacity(0.9);
        if (item) paintShapes(painter, scene, view, theme, {.boxes = {{*item, rect}}});
        painter.setOpacity(1);
        paintOutline(painter, rect, view, QPen(m_refusal.isEmpty() ? theme.text : theme.bad, 2));
        paintNote(painter, theme);
    }

protected:
    virtual Result<Edit> propose(QPointF position) = 0;
    virtual PixelRect heldRect() const = 0;
    virtual std::string proposal() const = 0;

    // A round number of bytes, a few pixels tall.
    Bytes snapped(double bytes, ArenaId arena, Bytes alignment) const {
        const double fewPixels = 3 / m_press.viewport.pixelsPerHeight() / m_press.viewport.world.bands[arena].scale;
        const Bytes quantum = alignUp(
            static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(nearestWhole(fewPixels)) | 1U)), alignment);
        return nearestWhole(bytes / static_cast<double>(quantum)) * quantum;
    }

    double bytesAbovePress(QPointF position, ArenaId arena) const {
        return (m_press.position.y() - position.y()) / m_press.viewport.pixelsPerHeight() /
               m_press.viewport.world.bands[arena].scale;
    }

    const Press& press() const { return m_press; }
    Workbench& bench() const { return m_bench; }

private:
    void paintNote(QPainter& painter, const Theme& theme) const {
        const Bytes growth = m_bench.planning.scene()->solution().total() - m_press.scene->solution().total();
        const std::string arena = m_bench.planning.sceneIsCurrent() ? formatByteChange(growth) : "…";
        const QString text = m_refusal.isEmpty() ? shown("{} · arena {}", proposal(), arena) : m_refusal;
        drawNoteAt(painter, m_position, m_press.viewport.plot, text, !m_refusal.isEmpty(), theme);
    }

    Press m_press;
    Workbench& m_bench;
    QString m_title;
    QPointF m_position;
    QString m_refusal;
};

// Of a box that exists. m_box is where the hand has it, which need not be where the planner then puts it.
class BoxGesture : public EditGesture {
public:
    BoxGesture(const Press& press, Workbench& bench, QString title)
        : EditGesture(press, bench, std::move(title)), m_start(press.scene->boxOf(*press.item)), m_box(m_start) {}

    std::optional<Origin> held() const final { return item().origin; }

protected:
    PixelRect heldRect() const final { return press().viewport.rectOf(m_box); }
    const Item& item() const { return press().scene->problem().items[m_start.item]; }
    const Box& start() const { return m_start; }
    Box& box() { return m_box; }
    const Box& box() const { return m_box; }

private:
    Box m_start;
    Box m_box;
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
        const Step steps = std::clamp(
            nearestWhole((position.x() - press().position.x()) / press().viewport.pixelsPerStep()), m_least, m_most);
        const Step first = m_grip == Grip::Last ? 0 : steps;
        const Step last = m_grip == Grip::First ? 0 : steps;
        if (m_grip == Grip::Body)
            box().offset = start().offset + nearestWhole(bytesAbovePress(position, start().arena));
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
        const Bytes alignment = bench().session.document().options.alignmentInForce();
        const double growth = bytesAbovePress(position, start().arena);
        const bool backAtStart = std::abs(position.y() - press().position.y()) < 2;
        box().size =
            backAtStart
                ? item().size
                : std::max(snapped(static_cast<double>(start().size) + growth, start().arena, alignment), alignment);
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
        const double wanted =
            static_cast<double>(start().offset - item().offsetInBlock) + bytesAbovePress(position, start().arena);
        const Bytes alignment = press().scene->problem().blocks[item().block].alignment;
        box().offset = std::max<Bytes>(snapped(wanted, start().arena, alignment), 0) + item().offsetInBlock;
        return bench().editor.changeOf(item().origin, Field::Pin, box().offset);
    }

    std::string proposal() const override { return "pinned at " + formatBytesLosslessly(box().offset); }
};

class Draw final : public EditGesture {
public:
    Draw(const Press& press, Workbench& bench)
        : EditGesture(press, bench, u"Add Tensor"_s),
          m_addition(additionOf(bench.session.document(), {{.name = "new"}})) {
        m_box.arena = press.viewport.arenaAt(press.position.y());
        m_addition.inserted.front().second.pool = press.scene->solution().plan().arenas[m_box.arena].pool;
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
        const Bytes alignment = bench().session.document().options.alignmentInForce();
        m_box.life = view.stepsBetween(area.left(), area.right());
        m_box.size =
            std::max(snapped(std::abs(bytesAbovePress(position, m_box.arena)), m_box.arena, alignment), alignment);
        m_box.offset = nearestWhole(view.world.bands[m_box.arena].offsetAt(view.heightAt(area.bottom())));
        Tensor& tensor = m_addition.inserted.front().second;
        tensor.size = m_box.size;
        tensor.first = m_box.life.first;
        tensor.last = m_box.life.last;
        return m_addition;
    }

    PixelRect heldRect() const override { return press().viewport.rectOf(m_box); }
    std::string proposal() const override {
        return fmt::format("{}, {}", formatBytesLosslessly(m_box.size), formatSteps(m_box.life));
    }

    Edit m_addition;
    Box m_box;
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

std::unique_ptr<Gesture> makeEditGesture(const Press& press, Workbench& bench) {
    if (!press.item) return std::make_unique<Draw>(press, bench);
    const Origin origin = press.scene->problem().items[*press.item].origin;
    if (!bench.selection.contains(origin)) bench.selection.set({origin});
    if (press.modifiers.testFlag(Qt::AltModifier)) return std::make_unique<Pin>(press, bench);
    const Grip grip = gripAt(press.viewport.rectOf(press.scene->boxOf(*press.item)), press.position);
    if (grip == Grip::Top) return std::make_unique<Resize>(press, bench);
    return std::make_unique<Shift>(press, bench, grip);
}

}  // namespace stowage::ui
