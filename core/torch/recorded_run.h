#pragma once

#include "core/model/document.h"

namespace stowage {

// Returns the steps of a trace's block. The document need not be valid yet.
Lifetime stepsOfBlock(const Tensor& block);

// Answers questions about when things happened in a trace. The document must outlive this.
class RecordedRun {
public:
    explicit RecordedRun(const Document& document);

    const Document& document() const { return m_document; }
    const Trace& trace() const { return *m_document.trace; }
    const Tensor& operator[](TensorId block) const { return m_document.tensors[block]; }
    Lifetime stepsOf(TensorId block) const { return stepsOfBlock((*this)[block]); }

    // The blocks that are older than the trace come first.
    const std::vector<TensorId>& inOrderOfAllocation() const { return m_blocks; }
    std::span<const TensorId> allocatedIn(Lifetime steps) const;

    Step lastStep() const { return m_lastStep; }
    bool isFreed(TensorId block) const { return stepsOf(block).last < m_lastStep; }
    bool isFreedIn(TensorId block, Phase phase) const;

    // Returns the first phase of this kind that begins after the step, or null.
    const PhaseSpan* next(Phase phase, Step step) const;

    // Returns the first step from `from` on at which an allocation failed.
    std::optional<Step> failureFrom(Step from) const;

private:
    const Document& m_document;
    std::vector<TensorId> m_blocks;
    std::array<std::vector<const PhaseSpan*>, phaseWords.words.size()> m_phases;
    std::set<Step> m_failures;
    Step m_lastStep = 0;
};

}  // namespace stowage
