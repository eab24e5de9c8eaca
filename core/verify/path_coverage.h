#pragma once

#include "core/model/tensor_graph.h"

namespace stowage {

// Chooses the branches and the numbers of iterations of each symbolic run, until every branch has been taken, and every
// loop has ended after each copy of its body and after a full round of them. An op that is already covered takes its
// shortest path, so the runs are few and short.
class PathCoverage {
public:
    explicit PathCoverage(const TensorGraph& graph);

    std::uint32_t nextBranch(OpId choice) const;
    std::size_t nextIterations(OpId loop) const;

    // Call this after the op has run with the branch or the iterations that were chosen for it.
    void note(OpId op);

    bool isComplete() const { return m_uncovered.empty(); }

private:
    std::size_t variantsOf(OpId op) const;
    bool hasUncovered(Lifetime steps) const;

    const TensorGraph& m_graph;
    std::map<OpId, std::size_t> m_uncovered;  // The ops with variants still to try, and how many they have tried.
};

}  // namespace stowage
