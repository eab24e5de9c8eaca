#pragma once

#include "core/lower/grouping.h"
#include "ui/scene/scene.h"

// The labelled properties of an item, as tooltips, the inspector and the table show them.
namespace stowage::ui {

struct Property {
    enum class Kind : std::uint8_t { Editable, Op, Warning, Other };

    Kind kind = Kind::Other;
    std::string label;
    std::string text;
};

std::vector<Property> propertiesOf(const Scene& scene, ItemId item);
std::vector<Property> propertiesOf(const Problem& problem, const LeftOut& entry);

// Gives the op's step and label, such as "15 concat".
std::string describeOp(const TensorGraph& graph, OpId op);

// Abbreviates an op's type as people do, such as "dw" for "DEPTHWISE_CONV_2D".
std::string shortLabel(const Op& op);

}  // namespace stowage::ui
