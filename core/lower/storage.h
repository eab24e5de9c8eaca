#pragma once

#include "core/lower/problem.h"
#include "core/model/views.h"

// The stage between a document and a problem, on which the reuse passes work.
namespace stowage {

// When and where a tensor needs bytes.
struct TensorStorage {
    Lifetime life;
    Alias alias;
    std::optional<OmissionReason> omission;
    bool selected = true;  // The tensor is in the pool and the steps that are being planned.
    bool whatIf = false;
    bool kept = false;  // The tensor is live throughout, and never overwritten.

    bool isPlaced() const { return selected && !omission; }
};

using Storage = IdVector<TensorId, TensorStorage>;

// Fills in every field but `life`.
TensorStorage storageOf(const Document& document, const TensorGraph& graph, const Aliases& aliases, TensorId tensor);

// An op's workspace is in the pool of its first output, or else of its first input.
PoolId workspacePool(const TensorGraph& graph, const Op& op);
bool plansWorkspace(const Document& document, const TensorGraph& graph, const Op& op);

// Returns the results of `prepare` ops that `run` ops read. They must outlast every run.
std::vector<TensorId> preparedTensors(const TensorGraph& graph, const Usage& usage);

// Adds the items, blocks and live bytes to a problem that already has its graph, usage, steps and fusion.
Status fillProblem(Problem& problem, const Storage& storage);

}  // namespace stowage
