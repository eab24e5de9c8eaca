#include "core/lower/grouping.h"

#include <ranges>

namespace stowage {
namespace {

std::string_view opTypeOf(const Problem& problem, ItemId item) {
    const Tensor* tensor = tensorOf(problem, item);
    if (!tensor) return "workspace";
    if (tensor->details->isKernelScratch) return "kernel scratch";
    if (!problem.capabilities.hasDataFlow) return tensor->details->opType;
    if (const auto producer = producerOf(problem, item))
        return opAt(problem.graph, problem.fusion.kernelOf(*producer).first)->type;
    return tensor->role == Role::Input ? "input" : "";
}

// The scope that a name such as "encoder/block1/conv" or "encoder.0.conv" lies in. TFLite joins the names of fused
// operators with semicolons.
std::string_view moduleOf(const Problem& problem, ItemId item) {
    const Tensor* tensor = tensorOf(problem, item);
    if (tensor && (!tensor->details->module.empty() || problem.capabilities.hasCallTree))
        return tensor->details->module;
    std::string_view name = tensor ? tensor->name : problem.graph.ops[*producerOf(problem, item)].name;
    name = name.substr(0, name.find(';'));
    const std::size_t end = name.rfind(name.find('/') == std::string_view::npos ? '.' : '/');
    return end == std::string_view::npos ? "" : name.substr(0, end);
}

// TFLite's "0:12" is a position in the file, which no two tensors share.
std::string_view sourceLineOf(const Problem& problem, ItemId item) {
    const Tensor* tensor = tensorOf(problem, item);
    if (!tensor || tensor->details->source.find_first_not_of("0123456789:") == std::string::npos) return {};
    return tensor->details->source;
}

}  // namespace

std::string_view groupOf(const Problem& problem, ItemId item, GroupBy by) {
    switch (by) {
    case GroupBy::OpType: return opTypeOf(problem, item);
    case GroupBy::Module: return moduleOf(problem, item);
    case GroupBy::Source: return sourceLineOf(problem, item);
    case GroupBy::Category: return memoryCategoryWords[memoryCategoryOf(problem, item)];
    case GroupBy::Tensor: break;
    }
    return {};
}

std::string_view shortName(std::string_view name) {
    if (const std::size_t end = name.find(';'); end > 0) name = name.substr(0, end);
    constexpr std::string_view firstResult = "_output_0";  // PyTorch's exporter adds this to most names.
    if (name.ends_with(firstResult) && name != firstResult) name.remove_suffix(firstResult.size());
    const std::size_t last = name.rfind('/');
    if (last == std::string_view::npos || last == 0) return name;
    return name.substr(name.rfind('/', last - 1) + 1);
}

MemoryCategory memoryCategoryOf(const Problem& problem, ItemId item) {
    const Tensor* tensor = tensorOf(problem, item);
    return tensor ? tensor->category : MemoryCategory::Unknown;
}

bool anyHasGroup(const Problem& problem, GroupBy by) {
    if (by == GroupBy::Category) return problem.capabilities.hasPhases;
    const auto hasGroup = [&](std::size_t index) { return !groupOf(problem, static_cast<ItemId>(index), by).empty(); };
    return std::ranges::any_of(std::views::iota(std::size_t{0}, problem.items.size()), hasGroup);
}

GroupBy usualGroupingOf(const Problem& problem) {
    const bool namesSayLittle = problem.capabilities.hasTrace || problem.capabilities.isCompilerDump;
    return namesSayLittle && anyHasGroup(problem, GroupBy::Source) ? GroupBy::Source : GroupBy::Tensor;
}

}  // namespace stowage
