// A plan in MiniMalloc's dialect, with further columns only where the plan cannot be checked without them.
#include "core/io/csv/csv_text.h"
#include "core/io/export.h"
#include "core/verify/caveats.h"

#include <ostream>

namespace stowage {
namespace {

Bytes alignmentOf(const Problem& problem, ItemId item) {
    if (sharedWith(problem, item)) return tensorOf(problem, item)->alignment;
    return problem.blocks[problem.items[item].block].alignment;
}

}  // namespace

void writePlanCsv(const Solution& solution, std::ostream& out) {
    const Problem& problem = solution.problem();
    const bool aligned = std::ranges::any_of(problem.blocks, [](const Block& block) { return block.alignment > 1; });
    const bool pooled = problem.pools.size() > 1 || problem.pools.front().id != defaultPool;
    const bool numbered = solution.plan().arenas.size() > problem.pools.size();
    const bool shared = problem.blocks.size() < problem.items.size();
    out << "id,lower,upper,size" << (aligned ? ",alignment" : "") << ",offset" << (pooled ? ",pool" : "")
        << (numbered ? ",arena" : "") << (shared ? ",shares" : "") << '\n';

    std::string row;
    const auto cell = [&row](const auto& content) { fmt::format_to(std::back_inserter(row), ",{}", content); };
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto [arena, offset] = solution.placementOf(id);
        const auto owner = sharedWith(problem, id);
        row = asCsvCell(nameOf(problem, id));
        cell(item.life.first);
        cell(item.life.last + 1);
        cell(item.size);
        if (aligned) cell(alignmentOf(problem, id));
        cell(offset);
        if (pooled) cell(asCsvCell(problem.document.pools[solution.plan().arenas[arena].pool]));
        if (numbered) cell(indexOf(arena));
        if (shared) cell(owner ? asCsvCell(nameOf(problem, *owner)) : "");
        out << row << '\n';
    }
}

std::vector<std::string> csvWarnings(const Solution& solution) {
    std::vector<std::string> losses;
    for (const std::string& caveat : caveatsOf(solution.problem()))
        losses.push_back("CSV has no way to say that " + caveat);
    const Document& document = solution.problem().document;
    if (!document.dimensions.empty()) losses.emplace_back("CSV lacks the dimensions that the plan is for");
    if (orderMayDifferFromModel(document) && solution.problem().capabilities.hasOps)
        losses.emplace_back("CSV lacks the order of the operators that the plan is for");
    return losses;
}

}  // namespace stowage
