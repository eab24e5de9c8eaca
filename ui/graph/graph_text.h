#pragma once

#include "ui/graph/graph_geometry.h"

// The labels and tooltips of the parts of a graph.
namespace stowage::ui {

// Ways to say one thing, longest first. The first that has room is shown.
using Wordings = std::vector<std::string>;

Wordings labelsOf(const Scene& scene, const Edge& edge);
Wordings labelsOf(const Problem& problem, const CarryArrow& arrow);
Wordings captionsOf(const Problem& problem, const GraphFrame& frame);

// Why a fusion group does not take the op after it.
Wordings endingsOf(const Problem& problem, const FusionGroup& group);

bool isRejected(const Problem& problem, OpId op);

// The lines of a tooltip, of which the first is its title.
std::vector<std::string> describePart(const Graph& graph, GraphPart part);

}  // namespace stowage::ui
