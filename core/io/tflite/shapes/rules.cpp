#include "core/io/tflite/shapes/rules.h"

#include <unordered_map>

namespace stowage::tflite {
namespace {

using RuleIndex = std::unordered_map<std::string_view, const Rule*>;

RuleIndex indexRules(std::initializer_list<std::span<const Rule>> families) {
    RuleIndex index;
    for (const auto family : families) {
        for (const Rule& rule : family) index.emplace(rule.type, &rule);
    }
    return index;
}

}  // namespace

const Rule* findRule(const Node& node) {
    static const RuleIndex builtin = indexRules({elementWiseRules(), windowRules(), matrixRules(), layoutRules(),
                                                 indexingRules(), reducingRules(), generatingRules()});
    static const RuleIndex custom = indexRules({customRules()});
    const RuleIndex& index = node.isCustom ? custom : builtin;
    const auto found = index.find(node.type);
    return found == index.end() ? nullptr : found->second;
}

}  // namespace stowage::tflite
