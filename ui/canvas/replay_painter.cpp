#include "ui/canvas/replay_painter.h"

#include "core/plan/flow_record.h"
#include "ui/canvas/box_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/strings.h"

#include <QEasingCurve>

#include <cmath>

namespace stowage::ui {
namespace {

using Outcome = ConsideredGap::Outcome;

// Returns the offset of the moving block, and the obstacle that it is passing. Under first fit it rises over each
// obstacle in turn, and otherwise it comes down from above.
std::pair<Bytes, std::optional<BlockId>> movingOffsetAt(const Decision& decision, Bytes size, double progress) {
    const auto between = [](Bytes from, Bytes to, double fraction) {
        const double eased = QEasingCurve(QEasingCurve::InOutCubic).valueForProgress(fraction);
        return from + static_cast<Bytes>(static_cast<double>(to - from) * eased);
    };
    if (progress >= 1) return {decision.placement.offset, std::nullopt};
    if (decision.hops.empty())
        return {between(decision.placement.offset + size / 2, decision.placement.offset, progress), std::nullopt};
    const double hops = progress * static_cast<double>(decision.hops.size());
    const auto hop = static_cast<std::size_t>(hops);
    const double rise = std::clamp((hops - std::floor(hops) - 0.3) / 0.7, 0.0, 1.0);  // It first rests on the obstacle.
    return {between(hop == 0 ? 0 : decision.hops[hop - 1].to, decision.hops[hop].to, rise), decision.hops[hop].over};
}

void paintGaps(QPainter& painter, const Decision& decision, Box column, const Viewport& viewport, const Theme& theme) {
    painter.setFont(theme.smallFont);
    const Bytes size = column.size;
    double labelledUpTo = viewport.plot.bottom + 100;
    for (const auto& [range, outcome] : decision.gaps) {
        column.offset = range.begin;
        column.size = range.end == openEnd ? size : range.size();
        const QRectF rect = cutTo(viewport.rectOf(column), viewport.plot);
        if (rect.height() < 0.5) continue;
        QColor colour = outcome == Outcome::Looser ? theme.accentText : theme.muted;
        if (outcome == Outcome::Taken) colour = theme.good;
        if (outcome == Outcome::BelowAll)
            colour = decision.arenaAfter > decision.arenaBefore ? theme.bad : theme.warning;
        painter.setPen(QPen(colour, 1, Qt::DashLine));
        painter.setBrush(withAlpha(colour, 0.14));
        painter.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5));

        const QString text =
            range.end == openEnd ? u"on top"_s : uiText("{} gap: {}", formatBytes(range.size()), describe(outcome));
        QRectF tag({}, tagSize(painter, text));
        tag.moveCenter(rect.center());
        const bool fitsOnRight = rect.right() + 4 + tag.width() <= viewport.plot.right;
        tag.moveLeft(fitsOnRight ? rect.right() + 4 : std::max(rect.left() - 4 - tag.width(), viewport.plot.left));
        if (tag.bottom() > labelledUpTo && outcome != Outcome::Taken) continue;
        drawTag(painter, tag, text, colour, withAlpha(theme.card, 0.92));
        labelledUpTo = tag.top();
    }
}

}  // namespace

PaintOptions paintOptionsForDecision(const ScenePtr& scene, const std::shared_ptr<const Replay>& replay,
                                     std::size_t turn, Decision decision, std::function<double()> progress) {
    const Block& block = scene->problem().blocks[decision.block];
    PaintOptions options{.arenaSoFar = std::pair(decision.placement.arena, decision.arenaAfter),
                         .caption = uiText(replay->describe(decision))};
    options.displace = [=](ItemId item, const PixelRect& rect) {
        return replay->turnOf(scene->problem().items[item].block) < turn ? std::optional(rect) : std::nullopt;
    };
    options.isFaded = [scene, block](ItemId item) {
        const Block& other = scene->problem().blocks[scene->problem().items[item].block];
        return other.pool != block.pool || !other.life.overlaps(block.life);
    };
    options.overlay = [scene, block, decision = std::move(decision), progress = std::move(progress)](
                          QPainter& painter, const Viewport& viewport, const Theme& theme) {
        Box moving{block.life, 0, block.size, decision.placement.arena, block.owner};
        painter.fillRect(cutTo(viewport.columnsOf(block.life), viewport.plot), withAlpha(theme.accent, 0.05));
        paintGaps(painter, decision, moving, viewport, theme);
        const auto [offset, obstacle] = movingOffsetAt(decision, block.size, progress());
        if (obstacle)
            paintOutline(painter, viewport.rectOf(scene->boxOf(scene->problem().blocks[*obstacle].owner)), viewport,
                         QPen(theme.bad, 2));
        moving.offset = offset;
        painter.setOpacity(obstacle ? 0.8 : 1);
        paintShapes(painter, *scene, viewport, theme, {.boxes = {{block.owner, viewport.rectOf(moving)}}});
        painter.setOpacity(1);
        paintOutline(painter, viewport.rectOf(moving), viewport, QPen(theme.accent, 2.5));
    };
    return options;
}

PaintOptions paintOptionsForFlowTurn(const ScenePtr& scene, std::size_t turn) {
    const FlowRecord& flow = *scene->solution().plan().flowRecord;
    const auto turnOf = [scene, &flow](ItemId item) { return flow.turnOf[scene->problem().items[item].block]; };
    PaintOptions options{.caption = uiText(describeTurn(flow, turn))};
    options.displace = [=](ItemId item, const PixelRect& rect) {
        return turnOf(item) <= turn ? std::optional(rect) : std::nullopt;
    };
    options.isFaded = [=, &flow](ItemId item) {
        return turnOf(item) != turn && turnOf(item) != flow.turns[turn].from && turnOf(item) != flow.turns[turn].to;
    };
    options.overlay = [=](QPainter& painter, const Viewport& viewport, const Theme& theme) {
        for (const Block& block : scene->problem().blocks) {
            Box box = scene->boxOf(block.owner);
            box.life = block.life;
            if (turnOf(block.owner) == turn)
                paintOutline(painter, viewport.rectOf(box), viewport, QPen(theme.accent, 2.5));
        }
    };
    return options;
}

}  // namespace stowage::ui
