#include "core/io/onnx/rules.h"

#include <ranges>

namespace stowage::onnx {
namespace {

using Index = std::map<std::string_view, const Rule*, std::less<>>;

Index indexed(std::initializer_list<std::span<const Rule>> families) {
    Index index;
    for (const Rule& rule : std::views::join(families)) {
        for (const auto type : std::views::split(rule.types, ' '))
            index.emplace(std::string_view(type.begin(), type.end()), &rule);
    }
    return index;
}

// These operators of com.microsoft shape their results as their namesakes in the default domain do.
Index withStandardNamesakes(Index index, const Index& standard) {
    for (const char* type :
         {"CausalConvWithState", "DequantizeLinear", "GatherND", "Gelu", "GridSample", "LinearAttention", "Pad",
          "QLinearConv", "QuantizeLinear", "Range", "RotaryEmbedding", "Trilu"})
        index.emplace(type, standard.at(type));
    return index;
}

std::map<std::string_view, Index, std::less<>> indexByDomain() {
    const Index standard = indexed({elementWiseRules(), experimentalRules(), generatorRules(), indexingRules(),
                                    layoutRules(), matrixRules(), reductionRules(), sequenceRules(), windowRules()});
    const Index microsoft = indexed({microsoftAttentionRules(), microsoftKernelRules(), microsoftTensorRules()});
    return {{"", standard},
            {"ai.onnx.ml", indexed({machineLearningRules()})},
            {"com.microsoft", withStandardNamesakes(microsoft, standard)},
            {"com.microsoft.nchwc", indexed({nchwcRules()})}};
}

}  // namespace

const Rule* findRule(std::string_view domain, std::string_view type) {
    static const auto domains = indexByDomain();
    const auto index = domains.find(domain);
    if (index == domains.end()) return nullptr;
    const auto found = index->second.find(type);
    return found == index->second.end() ? nullptr : found->second;
}

void inferAs(std::string_view type, Call& call) {
    findRule("", type)->infer(call);
}

}  // namespace stowage::onnx
