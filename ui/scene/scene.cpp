#include "ui/scene/scene.h"

#include "core/trace/iterations.h"
#include "core/verify/caveats.h"
#include "ui/scene/short_labels.h"

#include <fmt/ranges.h>

namespace stowage::ui {

Scene::Scene(std::shared_ptr<const Solution> solution, ColourBy colourBy, ColourKey key)
    : m_solution(std::move(solution)),
      m_colouring(colourItems(problem(), colourBy, std::move(key))),
      m_labels(shortLabelsOf(problem())),
      m_tailBands(tailBandsOf(*m_solution)) {
    indexLevels();
    markArenas();
    indexBoxes();
    markItems();
    if (problem().capabilities.hasTrace) markTrace();
    if (!m_isShared.empty() && !problem().reuse.empty()) markInPlace();
    if (!m_solution->plan().traits.holdsInAnySchedule) return;
    m_byteReuses = byteReusesOf(*m_solution);
    m_happensBefore.emplace(problem());
}

void Scene::markTrace() {
    constexpr std::size_t mostRows = 3;
    m_reserved = reservedBytes(problem());
    m_failures = failuresOf(problem());
    const auto hasSegments = [](const TracedDevice* device) { return !device->segments.empty(); };
    m_showsSegments =
        m_solution->planner().traits.showsRecordedLayout && std::ranges::any_of(plannedDevices(problem()), hasSegments);
    if (m_showsSegments) m_colouring.legend.push_back({"reserved", {Swatch::Scale::Free}});

    const std::vector<Annotation> iterations = iterationsOf(problem().document);
    std::vector<std::vector<Annotation>> rows(mostRows - (iterations.empty() ? 0 : 1));
    for (const Annotation& annotation : problem().document.trace->annotations) {
        const auto same = std::ranges::lower_bound(iterations, annotation.steps.first, {},
                                                   [](const Annotation& each) { return each.steps.first; });
        if (same != iterations.end() && *same == annotation) continue;
        const auto hasRoom = [&](const auto& row) {
            return row.empty() || row.back().steps.last < annotation.steps.first;
        };
        if (const auto row = std::ranges::find_if(rows, hasRoom); row != rows.end()) row->push_back(annotation);
    }
    rows.insert(rows.begin(), iterations);
    std::erase(rows, std::vector<Annotation>());
    m_annotationRows = std::move(rows);
}

const TracedDevice* Scene::deviceOf(ArenaId arena) const {
    return findDevice(*problem().document.trace, problem().document.pools[m_solution->plan().arenas[arena].pool]);
}

void Scene::markInPlace() {
    m_inPlace.resize(problem().items.size());
    for (const ItemId id : problem().items.ids()) {
        const Item& item = problem().items[id];
        if (!item.origin.tensor() || !sharedWith(problem(), id)) continue;
        const ReuseNote& note = problem().reuse[*item.origin.tensor()];
        const auto input = note.shares() ? findItem(problem(), *note.input) : std::nullopt;
        if (!input || problem().items[*input].life.last != item.life.first) continue;
        m_inPlace[id].overwritesInput = true;
        m_inPlace[*input].isOverwritten = true;
    }
}

std::vector<ItemId> Scene::possiblyLiveWith(ItemId item) const {
    return m_happensBefore ? stowage::possiblyLiveWith(problem(), *m_happensBefore, item) : std::vector<ItemId>();
}

std::string Scene::labelOf(ItemId item) const {
    return m_labels.empty() ? nameOf(problem(), item) : m_labels[indexOf(item)];
}

Box Scene::boxOf(ItemId item) const {
    const Item& source = problem().items[item];
    const Block& block = problem().blocks[source.block];
    const auto [arena, offset] = m_solution->placementOf(item);
    return {source.life, offset, block.owner == item ? block.size : source.size, arena, item};
}

void Scene::indexLevels() {
    std::vector<Step> starts;
    std::vector<std::pair<Bytes, Step>> levels;
    starts.reserve(problem().live.levels.size());
    levels.reserve(problem().live.levels.size());
    for (const auto& level : problem().live.levels) {
        starts.push_back(level.from);
        levels.emplace_back(level.value, -level.from);
    }
    m_levelStarts = StepIndex(std::move(starts));
    m_fullest = MaxTree(levels);
}

void Scene::indexBoxes() {
    std::vector<Box> boxes;
    boxes.reserve(problem().items.size());
    for (const ItemId item : problem().items.ids()) {
        const Box box = boxOf(item);
        if (box.size == 0) continue;
        boxes.push_back(box);
        if (box.offset + box.size == m_solution->plan().arenas[box.arena].size) m_marks[box.arena].topmost = item;
    }
    m_boxGroups = groupByLength(boxes);
}

void Scene::markArenas() {
    const auto& arenas = m_solution->plan().arenas;
    const bool oneEachPool = arenas.size() == problem().pools.size() && !m_solution->plan().traits.usesBuffers;
    const bool bounded = oneEachPool && m_solution->lowerBound();
    for (const ArenaId arena : arenas.ids()) {
        ArenaMarks marks;
        if (bounded) marks.lowerBound = m_solution->lowerBoundOf(indexOf(arena));
        if (oneEachPool && (!problem().runtime || problem().runtime->loads()))
            marks.budget = budgetOfArena(*m_solution, arena);
        m_marks.append(std::move(marks));
    }
}

void Scene::markItems() {
    const auto& items = problem().items;
    if (!m_solution->faults().empty()) m_faulty.resize(items.size());
    for (const Fault& fault : m_solution->faults())
        m_faulty[fault.item] = m_faulty[fault.other.value_or(fault.item)] = true;
    if (problem().blocks.size() < items.size()) m_isShared.resize(problem().blocks.size());
    for (const ItemId item : items.ids()) {
        if (sharedWith(problem(), item)) m_isShared[items[item].block] = true;
        const Tensor* tensor = tensorOf(problem(), item);
        m_isOlderThanTrace.append(tensor && tensor->details->olderThanTrace);
    }
    Bytes sum = 0;
    for (const Block& block : problem().blocks) sum += block.size;
    m_meanSize = std::max<Bytes>(sum / std::max<Bytes>(std::ssize(problem().blocks), 1), 1);

    m_warnings = {fmt::to_string(fmt::join(m_solution->describeFaults(1), ", ")), describeWhatIfs(problem()),
                  describeUnknownSizes(problem())};
    std::erase(m_warnings, "");
    if (const auto& runtime = problem().runtime; runtime && !runtime->failures.empty())
        m_warnings.emplace_back(runtime->loads() ? "the model loads, but will not run" : "the model does not load");
    m_misalignment = describeMisaligned(*m_solution);
}

Step Scene::fullestStep(Lifetime steps) const {
    const auto levelAt = [this](Step step) { return m_levelStarts.countBefore(std::max<Step>(step, 0) + 1) - 1; };
    const Step negated = m_fullest.largest(levelAt(steps.first), levelAt(steps.last) + 1).second;
    return std::max(steps.first, -negated);
}

}  // namespace stowage::ui
