#include "core/verify/path_coverage.h"

namespace stowage {

PathCoverage::PathCoverage(const TensorGraph& graph) : m_graph(graph) {
    for (const OpId id : graph.ops.ids()) {
        if (!graph.ops[id].regions.empty()) m_left[id] = 0;
    }
}

std::size_t PathCoverage::variantsOf(OpId op) const {
    const std::size_t regions = m_graph.ops[op].regions.size();
    return m_graph.ops[op].control == Control::Loop ? regions + 2 : regions;
}

bool PathCoverage::hasLeft(Lifetime steps) const {
    const auto next = m_left.lower_bound(static_cast<OpId>(steps.first));
    return next != m_left.end() && steps.contains(stepOf(next->first));
}

std::uint32_t PathCoverage::nextBranch(OpId choice) const {
    if (const auto tried = m_left.find(choice); tried != m_left.end()) return static_cast<std::uint32_t>(tried->second);
    const std::vector<Region>& regions = m_graph.ops[choice].regions;
    const auto open = std::ranges::find_if(regions, [&](const Region& region) { return hasLeft(region.steps); });
    return open == regions.end() ? 0 : static_cast<std::uint32_t>(open - regions.begin());
}

std::size_t PathCoverage::nextIterations(OpId loop) const {
    const auto tried = m_left.find(loop);
    return 1 + (tried == m_left.end() ? nextBranch(loop) : tried->second);
}

void PathCoverage::note(OpId op) {
    const auto tried = m_left.find(op);
    if (tried != m_left.end() && ++tried->second == variantsOf(op)) m_left.erase(tried);
}

}  // namespace stowage
