#include "ui/plan/placement_question.h"

#include "ui/canvas/box_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/strings.h"

namespace stowage::ui {

PlacementQuestion::PlacementQuestion(ScenePtr scene, std::shared_ptr<const Replay> replay, std::size_t turn)
    : m_scene(std::move(scene)), m_replay(std::move(replay)), m_turn(turn) {
    const Decision decision = m_replay->decision(turn);
    const Problem& problem = m_scene->problem();
    const Block& block = problem.blocks[decision.block];
    m_box = {block.life, 0, block.size, decision.placement.arena, block.owner};
    m_arenaBefore = decision.arenaBefore;
    m_offsets = {0, decision.placement.offset, alignUp(decision.arenaBefore, block.alignment)};
    for (const BlockId id : decision.neighbours)
        m_offsets.push_back(
            alignUp(m_scene->solution().plan().placements[id].offset + problem.blocks[id].size, block.alignment));
    std::ranges::sort(m_offsets);
    m_offsets.erase(std::ranges::unique(m_offsets).begin(), m_offsets.end());
}

void PlacementQuestion::pointAt(const Viewport& viewport, double y) {
    const auto distance = [&](Bytes offset) {
        return std::abs(viewport.yOf(m_box.arena, offset + m_box.size / 2) - y);
    };
    m_chosen = static_cast<std::size_t>(std::ranges::min_element(m_offsets, {}, distance) - m_offsets.begin());
}

void PlacementQuestion::move(int direction) {
    m_chosen = static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(m_chosen) + direction, 0, std::ssize(m_offsets) - 1));
}

PaintOptions PlacementQuestion::paintOptions() const {
    Box ghost = m_box;
    ghost.offset = m_offsets[m_chosen];
    PaintOptions options{
        .arenaSoFar = std::pair(m_box.arena, m_arenaBefore),
        .caption = uiText("Where will {} ({}, {}) land? Click there, or use ↑, ↓ and Enter.",
                          m_scene->labelOf(m_box.item), formatBytesLosslessly(m_box.size), formatSteps(m_box.life))};
    options.displace = [scene = m_scene, replay = m_replay, turn = m_turn](ItemId item, const PixelRect& rect) {
        return replay->turnOf(scene->problem().items[item].block) < turn ? std::optional(rect) : std::nullopt;
    };
    options.overlay = [scene = m_scene, ghost](QPainter& painter, const Viewport& viewport, const Theme& theme) {
        painter.fillRect(cutTo(viewport.columnsOf(ghost.life), viewport.plot), withAlpha(theme.accent, 0.07));
        painter.setOpacity(0.55);
        paintShapes(painter, *scene, viewport, theme, {.boxes = {{ghost.item, viewport.rectOf(ghost)}}});
        painter.setOpacity(1);
        paintOutline(painter, viewport.rectOf(ghost), viewport, QPen(theme.accent, 2, Qt::DashLine));
    };
    return options;
}

}  // namespace stowage::ui
