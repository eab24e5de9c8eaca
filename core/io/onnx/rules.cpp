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

}  // namespace

const Rule* findRule(std::string_view domain, std::string_view type) {
    static const Index standard = indexed({elementWiseRules(), generatorRules(), indexingRules(), layoutRules(),
                                           matrixRules(), reductionRules(), sequenceRules(), windowRules()});
    static const Index microsoft = indexed({microsoftRules()});
    if (!domain.empty() && domain != "com.microsoft") return nullptr;
    // ONNX Runtime files some operators under both domains, with one meaning.
    for (const Index* index : {domain.empty() ? &standard : &microsoft, domain.empty() ? &microsoft : &standard}) {
        if (const auto found = index->find(type); found != index->end()) return found->second;
    }
    return nullptr;
}

}  // namespace stowage::onnx
