#include "core/verify/caveats.h"

#include "core/model/shape.h"
#include "core/verify/runtime_claims.h"

#include <fmt/ranges.h>

namespace stowage {
namespace {

constexpr std::size_t namesShown = 3;

}  // namespace

std::string describeLeftOut(const Problem& problem) {
    struct Total {
        std::size_t count = 0;
        Bytes bytes = 0;
    };
    std::map<OmissionReason, Total> totals;
    for (const auto& [id, reason] : problem.leftOut) {
        const Tensor& tensor = problem.graph.tensors[id];
        if (problem.runtime && reason == OmissionReason::State) continue;  // A target counts state in the tail.
        Total& total = totals[reason];
        ++total.count;
        if (!tensor.details->viewOf) total.bytes = std::min(total.bytes + sizeOf(tensor).value_or(0), maxBytes);
    }
    constexpr Keywords<OmissionReason, 6> nouns{
        {"constant", "state tensor", "outside tensor", "unused tensor", "tile", "tensor"}};
    std::vector<std::string> parts;
    for (const auto& [reason, total] : totals) {
        const std::string size =
            reason == OmissionReason::UnknownSize ? "of unknown size" : fmt::format("({})", formatBytes(total.bytes));
        parts.push_back(fmt::format("{} {}", counted(total.count, nouns[reason]), size));
    }
    return listed(parts);
}

std::string describeUnknownSizes(const Problem& problem) {
    std::string cause;
    std::vector<std::string> names;
    for (const auto& [id, reason] : problem.leftOut) {
        const Tensor& tensor = problem.graph.tensors[id];
        if (reason != OmissionReason::UnknownSize) continue;
        names.push_back(tensor.name);
        if (cause.empty() && !tensor.details->unknownBecause.empty())
            cause = "; " + printable(tensor.details->unknownBecause);
    }
    if (names.empty()) return {};
    return fmt::format("the plan is incomplete: no size is known for {}{}",
                       listedInQuotes(names, cause.empty() ? namesShown : 1), cause);
}

std::vector<std::string> whatIfNames(const Problem& problem) {
    std::vector<std::string> names;
    for (const ItemId id : problem.items.ids()) {
        if (problem.items[id].whatIf) names.push_back(nameOf(problem, id));
    }
    return names;
}

std::string describeWhatIfs(const Problem& problem) {
    const std::vector<std::string> names = whatIfNames(problem);
    if (names.empty()) return {};
    return fmt::format("this is a what-if: {} more of {} than is planned",
                       wordingFor(problem.capabilities.kind()).requirement, listedInQuotes(names, namesShown));
}

std::string describeMisaligned(const Solution& solution) {
    constexpr Bytes widestScalar = 8;
    const Problem& problem = solution.problem();
    if (problem.document.options.alignmentInForce() % widestScalar == 0) return {};
    std::vector<std::string> names;
    for (const ItemId id : problem.items.ids()) {
        const Tensor* tensor = tensorOf(problem, id);
        if (!tensor || tensor->details->dtype.empty() || problem.items[id].size == 0) continue;
        const Bytes elementSize = std::clamp<Bytes>(bitsOf(tensor->details->dtype).value_or(0) / 8, 1, widestScalar);
        if (solution.placementOf(id).offset % elementSize != 0) names.push_back(tensor->name);
    }
    if (names.empty()) return {};
    return fmt::format(
        "most kernels cannot use a tensor that lies off the size of its elements, as {} {}; raise the alignment",
        listedInQuotes(names, namesShown), names.size() == 1 ? "does" : "do");
}

std::string describeRuns(const RunPair& pair) {
    const auto [low, high] = std::ranges::minmax(pair.values);
    return fmt::format("runs at {} and {}{}", low, high, pair.isExtrapolated ? ", of which one ended early" : "");
}

std::string describePrediction(const Problem& problem) {
    if (!problem.capabilities.isPrediction) return {};
    const Options& options = problem.document.options;
    std::vector<std::string> parts;
    if (const auto& pair = problem.document.trace->pair) {
        const auto bound = options.dims.find(pair->dimension);
        parts.push_back(fmt::format("for {} = {}, from {}", pair->dimension,
                                    bound == options.dims.end() ? "1" : bound->second, describeRuns(*pair)));
    }
    if (!options.checkpoint.empty())
        parts.push_back(fmt::format("with {} checkpointed",
                                    listed(std::vector(options.checkpoint.begin(), options.checkpoint.end()))));
    return printable(fmt::format("an estimate {}", fmt::join(parts, ", ")));
}

std::string describeReplanning(const Solution& solution) {
    const std::string& caveat = solution.problem().document.replanningCaveat;
    if (caveat.empty() || solution.planner().traits.showsRecordedLayout) return {};
    return "an estimate, since " + printable(caveat);
}

std::string describePrediction(const Solution& solution) {
    return solution.problem().capabilities.isPrediction ? describePrediction(solution.problem())
                                                        : describeReplanning(solution);
}

std::string describeAllocatorOverhead(const Document& document) {
    const auto isGpu = [](const TracedDevice& device) { return device.pool != defaultPoolName; };
    return std::ranges::any_of(document.trace->devices, isGpu)
               ? "the holes in PyTorch's cache and the device's own context, which a reserve can cover"
               : "the holes in the heap and all that is no tensor, which a reserve can cover";
}

std::vector<std::string> caveatsOf(const Problem& problem) {
    std::vector<std::string> caveats{describeUnknownSizes(problem), describeWhatIfs(problem)};
    std::erase(caveats, "");
    if (!problem.runtime) return caveats;
    const RuntimeNeeds& needs = *problem.runtime;
    for (const std::string& failure : describeRuntimeFailures(needs))
        caveats.push_back(fmt::format("on {}, {}", printable(needs.target), failure));
    if (needs.loads() && !needs.isExact()) caveats.push_back("the arena's size is " + describeExactness(needs));
    return caveats;
}

}  // namespace stowage
