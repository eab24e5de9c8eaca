#include "core/explain/reuse_description.h"

namespace stowage {
namespace {

using Kind = ReuseNote::Kind;

std::string nameOf(const Problem& problem, TensorId tensor) {
    return inQuotes(problem.graph.tensors[tensor].name);
}

}  // namespace

std::string describeSharingWithInput(const Problem& problem, TensorId tensor) {
    if (const auto base = problem.graph.tensors[tensor].details->viewOf)
        return "is declared a view of " + nameOf(problem, *base);
    if (problem.reuse.empty() || problem.usage.writers(tensor).empty()) return {};
    const ReuseNote& note = problem.reuse[tensor];
    if (note.kind == Kind::View) return "is a view of " + nameOf(problem, *note.input);
    if (note.kind == Kind::InPlace) return fmt::format("overwrites {} in place", nameOf(problem, *note.input));
    return "its own: " + describeObstacle(problem.graph, problem.document.options.reuseInForce(), note);
}

std::string describeSharingWithResults(const Problem& problem, TensorId tensor) {
    if (problem.reuse.empty()) return {};
    std::vector<std::string> sharers;
    std::string refusal;
    for (const OpId reader : problem.usage.readers(tensor)) {
        for (const TensorId result : problem.graph.ops[reader].outputs) {
            const ReuseNote& note = problem.reuse[result];
            if (note.input != tensor || note.kind == Kind::Size) continue;
            if (note.shares()) {
                sharers.push_back(nameOf(problem, result) + (note.kind == Kind::View ? " as a view" : " in place"));
            } else {
                refusal = fmt::format("not by {}: {}", nameOf(problem, result),
                                      describeObstacle(problem.graph, problem.document.options.reuseInForce(), note));
            }
        }
    }
    return sharers.empty() ? refusal : "by " + listed(sharers, "and", 3);
}

std::string describeFusionOf(const Problem& problem, TensorId tensor) {
    const auto writers = problem.usage.writers(tensor);
    const FusionGroup* group = writers.empty() ? nullptr : problem.fusion.groupOf(writers.back());
    if (!group) return {};
    if (std::ranges::binary_search(group->intermediates, tensor)) {
        const TensorId tile = group->tileOf.at(tensor);
        return fmt::format("lives in {}, inside the kernel of {}",
                           tile == tensor ? "a tile of its own" : "the tile of " + nameOf(problem, tile),
                           formatSteps(group->steps));
    }
    const auto readers = problem.usage.readers(tensor);
    if (!group->endedBy || !std::ranges::binary_search(readers, static_cast<OpId>(group->steps.last + 1)))
        return "stored, since it is needed outside the kernel of " + formatSteps(group->steps);
    return fmt::format("stored, since step {} cannot join its kernel: {}", group->steps.last + 1,
                       describe(*group->endedBy));
}

}  // namespace stowage
