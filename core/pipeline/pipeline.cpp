#include "core/pipeline/pipeline.h"

#include "core/lower/option_change.h"
#include "core/order/reorder.h"
#include "core/plan/option_table.h"
#include "core/trace/recorded_workload.h"
#include "core/verify/caveats.h"

#include <set>

namespace stowage {
namespace {

void passOnWarnings(const PipelineRequest& request, std::span<const std::string> warnings) {
    if (!request.onWarning) return;
    for (const std::string& warning : warnings) request.onWarning(warning);
}

// An exported plan no longer has its graph, so what followed from the graph cannot be worked out again.
Status checkOverridesOfPlan(const Options& options, const Options& overrides) {
    if (overrides.io && overrides.io != options.ioInForce())
        return fail("this plan was made with --io {}; for another mode, plan the model or document that it came from",
                    ioModeWords[options.ioInForce()]);
    if (overrides.reuse && overrides.reuse != options.reuseInForce())
        return fail(
            "this plan was made with --reuse {}; for another level, plan the model or document that it came from",
            reuseLevelWords[options.reuseInForce()]);
    return {};
}

// The reader has acted on these two options, and has stated the full name of what it read.
Status takePartFromFile(const Document& document, Options& options) {
    const bool canChoose = !document.parts->empty();
    for (const auto& [member, word] : {std::pair{&Options::method, "method"}, {&Options::module, "module"}}) {
        const std::optional<std::string>& own = document.options.*member;
        if (options.*member != own && !own) return fail("--{0} does not apply, since this file has no {0}s", word);
        if (options.*member != own && !canChoose) return fail("this file holds only the {} {}", word, inQuotes(*own));
        options.*member = own;
    }
    return {};
}

// Sets the options, and gives the tensors the sizes that follow from them.
Status bindOptions(ImportedDocument& import, const PipelineRequest& request) {
    Document& document = import.document;
    const Options& overrides = request.overrides;
    passOnWarnings(request, import.warnings);
    if (import.origin == FileOrigin::Plan) {
        if (Status allowed = checkOverridesOfPlan(document.options, overrides); !allowed) return allowed;
    }

    Options options = overridden(document.options, overrides);
    if (Status taken = takePartFromFile(document, options); !taken) return taken;
    const bool hasSymbolicSizes = capabilitiesOf(document).canResize || !document.dimensions.empty();
    if (!hasSymbolicSizes && overrides.dims.empty() && overrides.sizes.empty() && !overrides.target) {
        document.options = std::move(options);
        return {};
    }
    return changeOptions(document, std::move(options)).map([&](Resizing resizing) {
        applyEdit(document, std::move(resizing.edit));
        passOnWarnings(request, resizing.warnings);
    });
}

Status reorderIfAsked(Document& document, const PipelineRequest& request) {
    if (!document.options.reorder || !capabilitiesOf(document).hasDataFlow) return {};
    if (*document.options.reorder) {
        auto found = findOrder(document, request.context.search.effort, request.context.stop);
        if (!found) return fail(found.error());
        // The offsets that the file came with were for the old order.
        const bool hasOffsets =
            document.tensors.any([](const Tensor& each) { return each.recordedOffset.has_value(); });
        if (hasOffsets && !found->edit.replacedOps.empty() && !document.options.planner)
            document.options.planner = defaultPlanner().id;
        applyEdit(document, std::move(found->edit));
        document.order = found->proved ? OpOrder::ProvedBest : OpOrder::BestFound;
    }
    if (request.adoptsOrder) {
        document.options.reorder.reset();
        document.order = OpOrder::Rearranged;
    }
    return {};
}

Result<Document> bindAndReorder(ImportedDocument& import, const PipelineRequest& request) {
    if (const Status bound = bindOptions(import, request); !bound) return fail(bound.error());
    Document reordered = import.document;
    if (const Status done = reorderIfAsked(reordered, request); !done) return fail(done.error());
    return reordered;
}

std::vector<std::string> describeIgnoredOptions(const Options& overrides, const Planner& planner) {
    std::set<std::string_view> otherPlanners;
    for (const OptionSpec& spec : optionTable()) {
        if (!spec.planner.empty() && spec.planner != planner.id && isSet(spec, overrides))
            otherPlanners.insert(spec.planner);
    }
    std::vector<std::string> warnings;
    warnings.reserve(otherPlanners.size());
    for (const std::string_view other : otherPlanners)
        warnings.push_back(fmt::format("{0} ignores the --{1} options; add --planner {1}", planner.id, other));
    return warnings;
}

Result<Solution> planAndVerify(const std::shared_ptr<const Problem>& problem, const PipelineRequest& request) {
    if (request.context.search.stopWhenFits && problem->document.options.capacity.empty())
        return fail("--stop-when-fits needs a capacity; give one with --capacity");
    const auto planner = chosenPlanner(*problem);
    if (!planner) return fail(planner.error());
    if (request.onPlanning) request.onPlanning(**planner);
    auto solution = solveUsably(problem, **planner, request.context);
    if (!solution) return solution;
    passOnWarnings(request, describeIgnoredOptions(request.overrides, **planner));
    if (const std::string misaligned = describeMisaligned(*solution); !misaligned.empty())
        passOnWarnings(request, std::array{misaligned});
    return solution;
}

}  // namespace

Result<Document> loadDocument(ImportedDocument import, const PipelineRequest& request) {
    auto document = bindAndReorder(import, request);
    if (!document) return fail(document.error().within(import.displayName));
    return document;
}

Result<LoadedProblem> loadProblem(ImportedDocument import, const PipelineRequest& request) {
    auto problem =
        bindAndReorder(import, request).and_then([](Document document) { return buildProblem(std::move(document)); });
    if (!problem) return fail(problem.error().within(import.displayName));
    return LoadedProblem{.beforeReordering = std::move(import.document),
                         .problem = std::make_shared<const Problem>(std::move(*problem)),
                         .contradictions = std::move(import.contradictions)};
}

Result<PlannedFile> runPipeline(ImportedDocument import, const PipelineRequest& request) {
    const std::string displayName = import.displayName;
    auto loaded = loadProblem(std::move(import), request);
    if (!loaded) return fail(loaded.error());
    passOnWarnings(request, caveatsOf(*loaded->problem));
    auto solution = planAndVerify(loaded->problem, request);
    if (!solution) return fail(solution.error().within(displayName));
    return PlannedFile{std::move(*loaded), std::move(*solution)};
}

void openAtDeviceOfMostInterest(ImportedDocument& import) {
    Document& document = import.document;
    const TracedDevice* device = deviceOfMostInterest(document);
    if (device && document.trace->devices.size() > 1 && import.origin != FileOrigin::Document)
        document.options.pool = device->pool;
}

}  // namespace stowage
