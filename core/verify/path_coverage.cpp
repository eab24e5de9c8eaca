#include "core/verify/path_coverage.h"

namespace stowage {

PathCoverage::PathCoverage(const TensorGraph& graph) : m_graph(graph) {
    for (const OpId id : graph.ops.ids()) {
        if (!graph.ops[id].regions.empty()) m_uncovered[id] = 0;
    }
}

std::size_t PathCoverage::variantsOf(OpId op) const {
    const std::size_t regions = m_graph.ops[op].regions.size();
    return m_graph.ops[op].control == Control::Loop ? regions + 2 : regions;
}

bool PathCoverage::hasUncovered(Lifetime steps) const {
    const auto next = m_uncovered.lower_bound(static_cast<OpId>(steps.first));
    return next != m_uncovered.end() && steps.contains(stepOf(next->first));
}

std::uint32_t PathCoverage::nextBranch(OpId choice) const {
    if (const auto tried = m_uncovered.find(choice); tried != m_uncovered.end())
        return static_cast<std::uint32_t>(tried->second);
    const std::vector<Region>& regions = m_graph.ops[choice].regions;
    const auto open = std::ranges::find_if(regions, [&](const Region& region) { return hasUncovered(region.steps); });
    return open == regions.end() ? 0 : static_cast<std::uint32_t>(open - regions.begin());
}

std::size_t PathCoverage::nextIterations(OpId loop) const {
    const auto tried = m_uncovered.find(loop);
    return 1 + (tried == m_uncovered.end() ? nextBranch(loop) : tried->second);
}

void PathCoverage::note(OpId op) {
    const auto tried = m_uncovered.find(op);
    if (tried != m_uncovered.end() && ++tried->second == variantsOf(op)) m_uncovered.erase(tried);
}

}  // namespace stowage
