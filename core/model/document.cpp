#include "core/model/document.h"

#include "core/base/text.h"

namespace stowage {

bool equalButForPlanner(const Document& one, Document other) {
    other.options.planner = one.options.planner;
    return one == other;
}

bool orderMayDifferFromModel(const Document& document) {
    return document.order != OpOrder::AsImported || document.options.reorder.has_value();
}

bool takesPlanBack(const Document& document) {
    return document.options.method && !document.parts->empty() && document.replanningCaveat.empty();
}

std::string_view notIncluded(const Document& document) {
    return document.options.target ? std::string_view() : document.excludes;
}

std::string listParts(std::vector<ProgramPart> parts) {
    constexpr std::size_t mostNamed = 5;
    std::ranges::stable_sort(parts, std::greater{}, &ProgramPart::size);
    std::vector<std::string> entries;
    entries.reserve(parts.size());
    for (const auto& [name, size] : parts) entries.push_back(fmt::format("{} ({})", inQuotes(name), formatBytes(size)));
    return listed(entries, "or", mostNamed);
}

std::optional<PoolId> findPool(const Document& document, std::string_view name) {
    const auto found = std::ranges::find(document.pools, name);
    if (found == document.pools.end()) return std::nullopt;
    return static_cast<PoolId>(found - document.pools.begin());
}

PoolId findOrAddPool(Document& document, std::string_view name) {
    const auto pool = findPool(document, name);
    return pool ? *pool : document.pools.append(std::string(name));
}

}  // namespace stowage
