#pragma once

#include "core/lower/problem.h"
#include "core/model/views.h"

// The half-way stage between a document and a problem, on which the reuse passes work.
namespace stowage {

// When and where a tensor needs bytes.
struct TensorStorage {
    Lifetime life;
    Alias alias;
    std::optional<OmissionReason> omission;
    bool selected = true;  // In the pool and the steps that are being planned.
    bool whatIf = false;
    bool kept = false;  // Live throughout, and never overwritten.

    bool isPlaced() const { return selected && !omission; }
};

using Storage = IdVector<TensorId, TensorStorage>;

// Whether the tensor's pool is planned, and whether it is left out whatever the ops do. The life is not set.
TensorStorage storageOf(const Document& document, const TensorGraph& graph, const Aliases& aliases, TensorId tensor);

// A kernel's scratch is where its data is.
PoolId workspacePool(const TensorGraph& graph, const Op& op);
bool plansWorkspace(const Document& document, const TensorGraph& graph, const Op& op);

// The results of `prepare` ops that `run` ops read. They outlast every run.
std::vector<TensorId> preparedTensors(const TensorGraph& graph, const Usage& usage);

// Gives a problem that has its documents, usage, steps and fusion its items, blocks and measures.
Status fillProblem(Problem& problem, const Storage& storage);

}  // namespace stowage
