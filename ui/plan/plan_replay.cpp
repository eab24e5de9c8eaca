#include "ui/plan/plan_replay.h"

#include "core/plan/exact_replay.h"
#include "core/plan/flow_record.h"
#include "core/plan/search_record.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/canvas/replay_painter.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

using BlockOffsets = IdVector<BlockId, std::optional<Bytes>>;

// Draws each block at another offset in its arena, or hides it.
Displacement displacementTo(const ScenePtr& scene, BlockOffsets offsets) {
    return [scene, offsets = std::move(offsets)](ItemId id, const PixelRect& rect) -> std::optional<PixelRect> {
        const Item& item = scene->problem().items[id];
        if (!offsets[item.block] || item.size == 0) return std::nullopt;
        const Bytes rise = *offsets[item.block] - scene->solution().plan().placements[item.block].offset;
        const double shift = rect.height() * static_cast<double>(rise) / static_cast<double>(scene->boxOf(id).size);
        return PixelRect{rect.left, rect.top - shift, rect.right, rect.bottom - shift};
    };
}

class PlacementReplay final : public PlanReplay {
public:
    explicit PlacementReplay(ScenePtr scene)
        : m_scene(std::move(scene)),
          m_replay(std::make_shared<const Replay>(m_scene->problem(), m_scene->solution().plan(),
                                                  m_scene->solution().planner())) {}

    std::size_t size() const override { return m_replay->size(); }
    std::shared_ptr<const Replay> placements() const override { return m_replay; }

    ReplayTurn turn(std::size_t index, std::function<double()> progress) const override {
        Decision decision = m_replay->decision(index);
        const int milliseconds = std::clamp(500 * static_cast<int>(decision.hops.size()), 300, 3000);
        const Box focus = m_scene->boxOf(m_scene->problem().blocks[decision.block].owner);
        return {paintOptionsForDecision(m_scene, m_replay, index, std::move(decision), std::move(progress)), focus,
                milliseconds};
    }

    std::optional<Choice> choiceAt(std::size_t index) const override {
        const BlockId block = m_replay->blockAt(index);
        return Choice{nameOf(m_scene->problem(), m_scene->problem().blocks[block].owner),
                      m_scene->solution().plan().placements[block]};
    }

private:
    ScenePtr m_scene;
    std::shared_ptr<const Replay> m_replay;
};

class FlowReplay final : public PlanReplay {
public:
    explicit FlowReplay(ScenePtr scene)
        : m_scene(std::move(scene)), m_turns(m_scene->solution().plan().flowRecord->turns) {}

    std::size_t size() const override { return m_turns.size(); }
    ReplayTurn turn(std::size_t index, std::function<double()> /*progress*/) const override {
        return {paintOptionsForFlowTurn(m_scene, index)};
    }
    std::optional<Choice> choiceAt(std::size_t index) const override {
        return Choice{m_turns[index].name, m_turns[index].placement};
    }

private:
    ScenePtr m_scene;
    const std::vector<FlowRecord::Turn>& m_turns;
};

// The plans on the way are verified like any other before they are shown.
class StoryReplay final : public PlanReplay {
public:
    explicit StoryReplay(ScenePtr scene)
        : m_scene(std::move(scene)), m_record(*m_scene->solution().plan().searchRecord) {
        const std::shared_ptr<const Problem> problem(m_scene, &m_scene->problem());
        for (const SearchRecord::Event& event : m_record.events) {
            auto solution = event.plan ? Solution::verified(problem, m_scene->solution().planner(), *event.plan)
                                       : fail("it was not kept");
            m_plans.push_back(solution ? event.plan.get() : nullptr);
            if (solution && !m_tallest)
                m_tallest = std::make_shared<const Scene>(std::make_shared<const Solution>(std::move(*solution)),
                                                          ColourBy::Name);
        }
    }

    std::size_t size() const override { return stepsOfStory(m_record); }
    ScenePtr tallestScene() const override { return m_tallest; }

    ReplayTurn turn(std::size_t index, std::function<double()> /*progress*/) const override {
        const Problem& problem = m_scene->problem();
        PaintOptions options{.caption = uiText(describeStoryStep(problem, m_record, index))};
        if (index == 0)
            options.isFaded = [scene = m_scene](ItemId item) {
                return !isLiveAt(scene->problem().items[item], scene->problem().live.peakStep);
            };
        if (index == 0 || index > m_plans.size()) return {options};
        const Plan* plan = m_plans[index - 1];
        if (!plan) {
            options.caption += u" That plan was too large to keep, so the picture shows the last."_s;
            options.isFaded = [](ItemId /*item*/) { return true; };
            return {options};
        }
        BlockOffsets offsets;
        for (const Placement& placement : plan->placements) offsets.append(placement.offset);
        options.displace = displacementTo(m_scene, std::move(offsets));
        options.arenaSoFar = {ArenaId{}, plan->arenas.front().size};
        // What has not moved since the plan before is faded.
        if (const Plan* before = index > 1 ? m_plans[index - 2] : nullptr; before && *before != *plan) {
            options.isFaded = [scene = m_scene, plan, before](ItemId item) {
                const BlockId block = scene->problem().items[item].block;
                return plan->placements[block] == before->placements[block];
            };
        }
        return {options};
    }

private:
    ScenePtr m_scene;
    const SearchRecord& m_record;
    std::vector<const Plan*> m_plans;  // There is one for each event. It is null if it cannot be shown.
    ScenePtr m_tallest;
};

class ExactSearchReplay final : public PlanReplay {
public:
    explicit ExactSearchReplay(ScenePtr scene)
        : m_scene(std::move(scene)), m_steps(replayExactSearch(m_scene->problem(), m_scene->solution().total())) {}

    std::size_t size() const override { return m_steps.size(); }

    ReplayTurn turn(std::size_t index, std::function<double()> /*progress*/) const override {
        const ExactStep& step = m_steps[index];
        BlockOffsets offsets(m_scene->problem().blocks.size());
        for (const auto& [block, offset] : step.placed) offsets[block] = offset;
        std::optional<Box> moved;
        if (step.moved && offsets[*step.moved]) {
            const Block& block = m_scene->problem().blocks[*step.moved];
            moved = Box{block.life, *offsets[*step.moved], block.size};
        }
        const auto overlay = [moved, deadEnd = step.deadEnd](QPainter& painter, const Viewport& viewport,
                                                             const Theme& theme) {
            if (deadEnd) painter.fillRect(columnOf(*deadEnd, viewport), withAlpha(theme.bad, 0.25));
            if (moved)
                paintOutline(painter, viewport.rectOf(*moved), viewport, QPen(deadEnd ? theme.bad : theme.accent, 2.5));
        };
        return {{.displace = displacementTo(m_scene, std::move(offsets)),
                 .arenaSoFar = std::pair(ArenaId{}, step.capacity),
                 .overlay = overlay,
                 .caption = uiText(step.sentence)}};
    }

private:
    ScenePtr m_scene;
    std::vector<ExactStep> m_steps;
};

}  // namespace

// Once the runtime has moved the scratch, the plan is no longer the one that the search ended with.
std::vector<ReplayKind> replayKindsOf(const Scene& scene) {
    const Plan& plan = scene.solution().plan();
    if (!plan.searchRecord || plan.traits.scratchMoved || scene.problem().live.peak == 0)
        return {ReplayKind::Decisions};
    if (!suitsExactReplay(scene.problem())) return {ReplayKind::SearchStory, ReplayKind::Decisions};
    return {ReplayKind::SearchStory, ReplayKind::ExactSearch, ReplayKind::Decisions};
}

std::shared_ptr<const PlanReplay> makeReplay(const ScenePtr& scene, ReplayKind kind) {
    if (kind == ReplayKind::SearchStory) return std::make_shared<const StoryReplay>(scene);
    if (kind == ReplayKind::ExactSearch) return std::make_shared<const ExactSearchReplay>(scene);
    if (scene->solution().plan().flowRecord) return std::make_shared<const FlowReplay>(scene);
    return std::make_shared<const PlacementReplay>(scene);
}

std::size_t turnsOf(const ScenePtr& scene, ReplayKind kind) {
    const Plan& plan = scene->solution().plan();
    if (kind == ReplayKind::SearchStory) return stepsOfStory(*plan.searchRecord);
    if (kind == ReplayKind::ExactSearch) return makeReplay(scene, kind)->size();
    return plan.flowRecord ? plan.flowRecord->turns.size()
                           : std::ranges::count_if(scene->problem().blocks, std::identity{}, &Block::size);
}

std::optional<std::size_t> firstDifference(const PlanReplay& one, const PlanReplay& other) {
    const std::size_t common = std::min(one.size(), other.size());
    for (std::size_t turn = 0; turn < common; ++turn) {
        if (one.choiceAt(turn) != other.choiceAt(turn)) return turn;
    }
    return one.size() == other.size() ? std::nullopt : std::optional(common);
}

}  // namespace stowage::ui
