#include "core/api/binding.h"
#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/io/import.h"
#include "core/model/sizing.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/shared_arena.h"
#include "core/plan/option_text.h"
#include "core/verify/verdict.h"

#include <stowage/stowage.h>

#include <sstream>

namespace stowage {
namespace {

template <class T>
T orThrow(Result<T> result, const std::string& place = {}) {
    if (!result) throw PlanError(place.empty() ? result.error().message : result.error().within(place).message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

Options optionsOf(const PlanRequest& request) {
    Options options;
    if (!request.planner.empty()) options.planner = request.planner;
    if (request.alignment != 0) options.alignment = request.alignment;
    if (!request.reuse.empty()) options.reuse = orThrow(reuseLevelWords.parse(request.reuse), "reuse");
    if (!request.io.empty()) options.io = orThrow(ioModeWords.parse(request.io), "io");
    if (!request.pool.empty()) options.pool = request.pool;
    for (const auto& [name, value] : request.dims) options.dims[name] = std::to_string(value);
    options.reorder = request.reorder;
    if (!request.target.empty())
        orThrow(parseOption(*orThrow(findOption("target")), request.target, options), "target");
    for (const auto& [flag, value] : request.options)
        orThrow(parseOption(*orThrow(findOption(flag)), value, options), flag);
    return options;
}

}  // namespace

struct MemoryPlan::Content {
    Solution solution;
    std::vector<std::string> warnings;

    static std::shared_ptr<const Content> of(ImportedDocument import, const PlanRequest& request) {
        std::vector<std::string> warnings;
        PipelineRequest pipeline{.overrides = optionsOf(request),
                                 .context = {.threads = request.threads, .search = {.seed = request.seed}},
                                 .onWarning = [&](const std::string& warning) { warnings.push_back(warning); }};
        if (request.timeLimit > 0) pipeline.context.search.timeLimit = request.timeLimit;
        PlannedFile planned = orThrow(runPipeline(std::move(import), pipeline));
        Solution& solution = planned.solution;

        constexpr std::size_t mostFaults = 5;
        std::ranges::copy(solution.describeFaults(mostFaults), std::back_inserter(warnings));
        std::ranges::copy(planned.contradictions, std::back_inserter(warnings));
        if (!holds(verdictOf(solution))) warnings.push_back("capacity: " + describeVerdict(solution));
        if (const std::string_view excludes = notIncluded(solution.problem().document); !excludes.empty())
            warnings.push_back(fmt::format("not included: {}", excludes));
        return std::make_shared<const Content>(Content{std::move(solution), std::move(warnings)});
    }
};

MemoryPlan::MemoryPlan(std::shared_ptr<const Content> content) : m_content(std::move(content)) {}

MemoryPlan MemoryPlan::ofFile(const std::string& path, const PlanRequest& request) {
    return MemoryPlan(Content::of(orThrow(readDocumentFile(path, {.part = optionsOf(request).part()})), request));
}

MemoryPlan MemoryPlan::ofContent(std::string_view content, const PlanRequest& request) {
    const std::string copy(content);  // FlatBuffers must be aligned.
    return MemoryPlan(
        Content::of(orThrow(readDocumentBytes(copy, "content", {.part = optionsOf(request).part()})), request));
}

MemoryPlan MemoryPlan::ofSharedArena(const std::vector<std::string>& paths, const PlanRequest& request) {
    if (paths.empty()) throw PlanError("there is no model to plan");
    std::vector<ImportedDocument> models;
    models.reserve(paths.size());
    for (const std::string& path : paths) models.push_back(orThrow(readDocumentFile(path)));
    return MemoryPlan(Content::of(orThrow(shareArena(std::move(models), optionsOf(request))), request));
}

std::optional<RuntimeArena> MemoryPlan::runtimeArena() const {
    const RuntimeNeeds* needs = wholeArenaOf(m_content->solution.problem());
    if (!needs) return std::nullopt;
    const Bytes tail = needs->tail().total();
    return RuntimeArena{.target = needs->target,
                        .version = needs->version,
                        .head = total(),
                        .tail = tail,
                        .scratch = needs->scratch(),
                        .used = total() + tail,
                        .arena = needs->arenaFor(total()),
                        .isExact = needs->isExact() && isComplete()};
}

std::int64_t MemoryPlan::total() const {
    return m_content->solution.total();
}

std::int64_t MemoryPlan::peak() const {
    return m_content->solution.problem().live.peak;
}

bool MemoryPlan::isOptimal() const {
    return stowage::isOptimal(m_content->solution);
}

std::string MemoryPlan::verdict() const {
    return describeVerdict(m_content->solution);
}

bool MemoryPlan::isValid() const {
    return m_content->solution.faults().empty();
}

bool MemoryPlan::isComplete() const {
    return stowage::isComplete(m_content->solution.problem());
}

std::vector<PlannedArena> MemoryPlan::arenas() const {
    const Solution& solution = m_content->solution;
    std::vector<PlannedArena> arenas;
    arenas.reserve(solution.plan().arenas.size());
    for (const Arena& arena : solution.plan().arenas)
        arenas.push_back({solution.problem().document.pools[arena.pool], arena.size});
    return arenas;
}

std::vector<PlannedTensor> MemoryPlan::tensors() const {
    const Problem& problem = m_content->solution.problem();
    std::vector<PlannedTensor> tensors;
    tensors.reserve(problem.items.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto [arena, offset] = m_content->solution.placementOf(id);
        tensors.push_back({nameOf(problem, id), item.size, item.life.first, item.life.last, indexOf(arena), offset});
        if (const Tensor* tensor = tensorOf(problem, id)) tensors.back().source = tensor->details->source;
        if (const auto owner = sharedWith(problem, id)) tensors.back().shares = nameOf(problem, *owner);
    }
    return tensors;
}

std::vector<std::string> MemoryPlan::order() const {
    std::vector<std::string> names;
    for (const Op& op : m_content->solution.problem().graph.ops) names.push_back(op.name);
    return names;
}

std::vector<std::string> MemoryPlan::warnings() const {
    return m_content->warnings;
}

std::string MemoryPlan::json() const {
    std::ostringstream out;
    writePlanJson(m_content->solution, out);
    return out.str();
}

std::vector<std::string> MemoryPlan::write(const std::string& path) const {
    orThrow(checkNotInput(m_content->solution.problem().document.path, path));
    return orThrow(exportPlan(m_content->solution, path));
}

struct PlanBinding::State {
    std::shared_ptr<const Solution> solution;
    Binding binding{solution};
};

PlanBinding::PlanBinding(const MemoryPlan& plan)
    : m_state(std::make_unique<State>(State{{plan.m_content, &plan.m_content->solution}})) {}
PlanBinding::PlanBinding(PlanBinding&&) noexcept = default;
PlanBinding& PlanBinding::operator=(PlanBinding&&) noexcept = default;
PlanBinding::~PlanBinding() = default;

TensorAddress PlanBinding::locate(std::string_view tensor) const {
    const auto [arena, offset] = orThrow(m_state->binding.locate(tensor));
    return {.isBound = !arena, .arena = arena ? indexOf(*arena) : 0, .offset = offset};
}

void PlanBinding::bind(std::string_view tensor, std::uint64_t address, std::int64_t size) {
    orThrow(m_state->binding.bind(tensor, address, size));
}

void PlanBinding::restore() {
    m_state->binding.restore();
}

void PlanBinding::reinit(const NewShapes& shapes) {
    Document document = m_state->solution->problem().document;
    Options options = document.options;
    for (const auto& [name, value] : shapes.dims) options.dims[name] = std::to_string(value);
    for (const auto& [name, size] : shapes.sizes) {
        if (size < 0) throw PlanError(fmt::format("the size of {} cannot be negative", inQuotes(name)));
        options.sizes[name] = {.bytes = size};
    }
    applyEdit(document, orThrow(resizingFor(document, std::move(options))).edit);
    orThrow(m_state->binding.reinit(document));
}

}  // namespace stowage
