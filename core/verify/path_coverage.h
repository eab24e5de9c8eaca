#pragma once

#include "core/model/tensor_graph.h"

namespace stowage {

// Chooses branches and numbers of iterations, run after run, until every branch has been taken and every loop has
// been left after each of its copies and after going all the way round. The runs are few and short: what has been
// seen already takes the shortest way.
class PathCoverage {
public:
    explicit PathCoverage(const TensorGraph& graph);

    std::uint32_t nextBranch(OpId choice) const;
    std::size_t nextIterations(OpId loop) const;

    // To be called when the op has run as proposed.
    void note(OpId op);

    bool isComplete() const { return m_left.empty(); }

private:
    std::size_t variantsOf(OpId op) const;
    bool hasLeft(Lifetime steps) const;

    const TensorGraph& m_graph;
    std::map<OpId, std::size_t> m_left;  // The ops with variants still to try, and how many they have tried.
};

}  // namespace stowage
