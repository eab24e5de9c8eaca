#pragma once

#include "core/lower/grouping.h"
#include "ui/scene/scene.h"

// What there is to say about an item, in words, for tooltips, the inspector and the table.
namespace stowage::ui {

struct Fact {
    enum class Kind : std::uint8_t { Editable, Op, Caution, Other };

    Kind kind = Kind::Other;
    std::string label;
    std::string text;
};

std::vector<Fact> factsOf(const Scene& scene, ItemId item);
std::vector<Fact> factsOf(const Problem& problem, const LeftOut& entry);

// "15 concat".
std::string describeOp(const TensorGraph& graph, OpId op);

// An operator's type as short as people write it on a whiteboard: "dw" for "DEPTHWISE_CONV_2D".
std::string shortLabel(const Op& op);

}  // namespace stowage::ui
