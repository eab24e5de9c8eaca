#pragma once

#include "ui/graph/frames.h"
#include "ui/graph/modules.h"
#include "ui/scene/viewport.h"

namespace stowage::ui {

// The dataflow of a problem in steps and lanes. It does not depend on the plan, and never changes.
struct GraphLayout {
    Dataflow dataflow;
    Lanes lanes;
    IdVector<GraphFrameId, GraphFrame> frames;
    int rowsAbove = 0;  // The rows that the frames need beyond the outermost lanes.
    int rowsBelow = 0;
};

GraphLayout layOutGraph(const Problem& problem);

struct Folding {
    ScenePtr whole;
    Modules modules;
};

// A layout, with a scene of the problem that it was made for.
struct Graph {
    ScenePtr scene;
    std::shared_ptr<const GraphLayout> layout;  // Null if the problem has no graph.
    std::shared_ptr<const Folding> folding;     // If this is set, each op of the scene stands for a module.
    bool marksPeak = true;

    // Returns the scene of the user's document.
    const ScenePtr& wholeScene() const { return folding ? folding->whole : scene; }
    // Returns the module that an op stands for, if that has several ops.
    const Module* foldedAt(OpId op) const {
        return folding && folding->modules[indexOf(op)].isFolded() ? &folding->modules[indexOf(op)] : nullptr;
    }
    // Returns the op of the whole scene at which this one begins.
    OpId wholeOp(OpId op) const { return folding ? static_cast<OpId>(folding->modules[indexOf(op)].steps.first) : op; }
    OpId opAtWholeStep(Step step) const { return static_cast<OpId>(folding ? moduleAt(folding->modules, step) : step); }
};

// Without modules, the graph is drawn op by op.
Graph graphOf(const ScenePtr& scene, Modules modules = {});

// For a camera, the lanes are one band of heights, with lane 0 at the top.
inline constexpr Bytes laneHeight = 16;
World worldOf(const Graph& graph);
Box placeOf(const GraphLayout& layout, OpId op);
Box placeOf(const GraphLayout& layout, EdgeId edge);

// Returns the edges of these tensors, in ascending order.
std::vector<EdgeId> edgesOf(const GraphLayout& layout, std::span<const Origin> origins);

// What selecting an op selects: its results and its workspace or, if it has neither, what it reads.
std::vector<Origin> originsOf(const Graph& graph, OpId op);

}  // namespace stowage::ui
