#include "ui/scene/module_groups.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace stowage::ui {
namespace {

using Counts = std::unordered_map<std::string_view, std::size_t>;

std::string groupOf(std::string_view module, ModuleGrouping grouping) {
    std::string group;
    for (std::size_t depth = 0; const char letter : module) {
        if (letter == '.' || letter == '/') ++depth;
        if (depth == grouping.depth) break;
        const bool merged = grouping.mergesRepeats && letter >= '0' && letter <= '9';
        if (!merged || !group.ends_with('*')) group += merged ? '*' : letter;
    }
    return group;
}

std::size_t heldByLargest(const Counts& modules, ModuleGrouping grouping, std::size_t most) {
    std::unordered_map<std::string, std::size_t> groups;
    for (const auto& [module, count] : modules) groups[groupOf(module, grouping)] += count;
    std::vector<std::size_t> counts;
    counts.reserve(groups.size());
    for (const auto& group : groups) counts.push_back(group.second);
    std::ranges::sort(counts, std::greater{});
    counts.resize(most);
    return std::reduce(counts.begin(), counts.end());
}

}  // namespace

ModuleGrouping finestGrouping(std::span<const std::string_view> modules, std::size_t most) {
    constexpr std::size_t deepest = 8;
    constexpr double nearlyAll = 0.9;
    Counts counts;
    for (const std::string_view module : modules) ++counts[module];
    for (std::size_t depth = deepest; depth > 0; --depth) {
        for (const ModuleGrouping grouping : {ModuleGrouping{depth, false}, ModuleGrouping{depth, true}}) {
            if (static_cast<double>(heldByLargest(counts, grouping, most)) >=
                nearlyAll * static_cast<double>(modules.size()))
                return grouping;
        }
    }
    return {1, true};
}

std::vector<std::string> groupModules(std::span<const std::string_view> modules, ModuleGrouping grouping) {
    std::vector<std::string> groups;
    groups.reserve(modules.size());
    for (const std::string_view module : modules) groups.push_back(groupOf(module, grouping));
    return groups;
}

std::string_view uniqueSuffix(std::string_view path, std::span<const std::string_view> paths) {
    for (std::size_t start = path.size(); start-- > 1;) {
        if (path[start - 1] != '.' && path[start - 1] != '/') continue;
        const std::string_view tail = path.substr(start);
        const auto endsAlike = [&](std::string_view other) {
            return other != path && other.ends_with(path.substr(start - 1));
        };
        if (tail.find_first_not_of("0123456789*./") != std::string_view::npos && std::ranges::none_of(paths, endsAlike))
            return tail;
    }
    return path;
}

}  // namespace stowage::ui
