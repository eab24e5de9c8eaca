#include "core/explain/changes.h"

#include "core/explain/explanation.h"

#include <charconv>
#include <set>
#include <unordered_map>

namespace stowage {
namespace {

using Renamings = std::map<std::string, std::string, std::less<>>;  // From the new name to the former.
using Amounts = std::vector<std::pair<std::string, Bytes>>;

std::vector<Change> changesBetween(const Amounts& before, const Amounts& after, const Renamings& renamings) {
    std::unordered_map<std::string_view, Bytes> unmatched(before.begin(), before.end());
    std::vector<Change> changes;
    // Renamed entries are matched first, since another entry may now have one of their former names.
    for (const bool renamed : {true, false}) {
        for (const auto& [name, bytes] : after) {
            const auto renaming = renamings.find(name);
            if ((renaming != renamings.end()) != renamed) continue;
            const auto former = unmatched.extract(renamed ? renaming->second : name);
            if (!former) {
                changes.push_back({.name = name, .after = bytes});
            } else if (former.mapped() != bytes) {
                changes.push_back({name, renamed ? renaming->second : "", former.mapped(), bytes});
            }
        }
    }
    for (const auto& [name, bytes] : unmatched) changes.push_back({.name = std::string(name), .before = bytes});
    std::ranges::sort(changes, {}, [](const Change& each) {
        return std::tuple(-std::abs(each.growth()), std::string_view(each.name), each.growth());
    });
    return changes;
}

Renamings renamedTensors(const Problem& before, const Problem& after) {
    const auto namesIn = [](const Problem& problem) {
        std::set<std::string> names;
        for (const ItemId item : problem.items.ids()) names.insert(nameOf(problem, item));
        return names;
    };
    const auto unmatchedBySource = [&](const Problem& problem, const Problem& other) {
        std::map<std::string_view, std::vector<std::string>> unmatched;
        if (!anyHasGroup(problem, GroupBy::Source)) return unmatched;
        const std::set<std::string> known = namesIn(other);
        for (const ItemId item : problem.items.ids()) {
            const std::string_view source = groupOf(problem, item, GroupBy::Source);
            if (!source.empty() && !known.contains(nameOf(problem, item)))
                unmatched[source].push_back(nameOf(problem, item));
        }
        return unmatched;
    };
    auto gone = unmatchedBySource(before, after);
    Renamings renamings;
    for (const auto& [source, names] : unmatchedBySource(after, before)) {
        if (names.size() == 1 && gone[source].size() == 1) renamings[names.front()] = gone[source].front();
    }
    return renamings;
}

// Sorts sources such as "model.py:42 forward" by file and function, and then by line.
std::map<std::string, std::map<int, std::string_view>> linesOfFunctions(const Problem& problem) {
    std::set<std::string_view> sources;
    for (const ItemId item : problem.items.ids()) sources.insert(groupOf(problem, item, GroupBy::Source));
    std::map<std::string, std::map<int, std::string_view>> functions;
    for (const std::string_view source : sources) {
        const std::size_t colon = source.find(':');
        if (colon == std::string_view::npos) continue;
        int line = 0;
        const auto [rest, error] = std::from_chars(source.data() + colon + 1, source.data() + source.size(), line);
        if (error != std::errc()) continue;
        const std::string function = std::string(source.substr(0, colon)).append(source.substr(rest - source.data()));
        functions[function][line] = source;
    }
    return functions;
}

// Matches a function's lines in order, but only if that leaves less change to explain. Equal counts may also mean that
// one line was removed and another added.
Renamings shiftedLines(const Problem& before, const Problem& after, const Amounts& had, const Amounts& has) {
    std::map<std::string_view, Bytes> was(had.begin(), had.end());
    std::map<std::string_view, Bytes> is(has.begin(), has.end());
    auto earlier = linesOfFunctions(before);
    Renamings renamings;
    for (const auto& [function, lines] : linesOfFunctions(after)) {
        if (earlier[function].size() != lines.size()) continue;
        Renamings shifts;
        Bytes gain = 0;
        for (auto former = earlier[function].begin(); const auto& [line, source] : lines) {
            const auto [formerLine, formerSource] = *former++;
            if (formerLine != line) shifts.emplace(source, formerSource);
            const Bytes byName =
                std::abs(is[source] - was[source]) + (lines.contains(formerLine) ? 0 : was[formerSource]);
            gain += byName - std::abs(is[source] - was[formerSource]);
        }
        if (gain > 0) renamings.merge(shifts);
    }
    return renamings;
}

}  // namespace

std::string labelOf(const Change& change) {
    return change.formerName.empty() ? change.name : fmt::format("{}, formerly {}", change.name, change.formerName);
}

std::vector<Change> sizeChanges(const Problem& before, const Problem& after) {
    const auto sizesIn = [](const Problem& problem) {
        Amounts sizes;
        sizes.reserve(problem.items.size());
        for (const ItemId item : problem.items.ids())
            sizes.emplace_back(nameOf(problem, item), problem.items[item].size);
        return sizes;
    };
    return changesBetween(sizesIn(before), sizesIn(after), renamedTensors(before, after));
}

std::vector<Change> peakChanges(const Problem& before, const Problem& after, GroupBy by) {
    const auto peakBytesIn = [by](const Problem& problem) {
        Amounts groups;
        for (LiveGroup& group : groupLiveBlocks(problem, explainLiveBlocks(problem, problem.live.peakStep), by))
            groups.emplace_back(std::move(group.label), group.size);
        return groups;
    };
    const Amounts had = peakBytesIn(before);
    const Amounts has = peakBytesIn(after);
    Renamings renamings;
    if (by == GroupBy::Source) renamings = shiftedLines(before, after, had, has);
    if (by == GroupBy::Tensor && !areTraces(before, after)) renamings = renamedTensors(before, after);
    return changesBetween(had, has, renamings);
}

bool areTraces(const Problem& before, const Problem& after) {
    return before.capabilities.hasTrace && after.capabilities.hasTrace;
}

ChangeLists changeListsOf(const Problem& before, const Problem& after, std::optional<GroupBy> by) {
    const bool bothBySource = usualGroupingOf(before) == GroupBy::Source && usualGroupingOf(after) == GroupBy::Source;
    if (by || areTraces(before, after) || bothBySource) {
        ChangeLists lists{.atPeak = peakChanges(before, after, by.value_or(GroupBy::Source))};
        if (!by && before.capabilities.hasPhases && after.capabilities.hasPhases)
            lists.categories = peakChanges(before, after, GroupBy::Category);
        return lists;
    }
    return {sizeChanges(before, after), peakChanges(before, after, GroupBy::Tensor)};
}

}  // namespace stowage
