#include "ui/graph/modules.h"

#include "ui/graph/dataflow.h"

namespace stowage::ui {
namespace {

constexpr std::size_t mostParts = 16;
constexpr std::string_view pathSeparators = "./";

std::string_view modulePathOf(const Problem& problem, Step step) {
    const Op& op = *opAt(problem.graph, step);
    if (!op.outputs.empty()) {
        if (const std::string& module = problem.graph.tensors[op.outputs.front()].details->module; !module.empty())
            return module;
    }
    const std::size_t end = op.name.find_last_of(pathSeparators);
    return std::string_view(op.name).substr(0, end == std::string::npos ? 0 : end);
}

// A number belongs to the level before it, so that "layer.3" is one level.
std::size_t endOfLevel(std::string_view path, std::size_t start) {
    std::size_t end = path.find_first_of(pathSeparators, start + 1);
    while (end != std::string_view::npos && end + 1 < path.size() && path[end + 1] >= '0' && path[end + 1] <= '9')
        end = path.find_first_of(pathSeparators, end + 1);
    return std::min(end, path.size());
}

std::string_view withoutSeparator(std::string_view level) {
    return level.substr(std::min(level.find_first_not_of(pathSeparators), level.size()));
}

// An op without a path, such as one that makes a constant, goes with the next op that has one.
std::vector<std::string_view> pathsOf(const Problem& problem, Lifetime steps) {
    std::vector<std::string_view> paths(steps.length());
    std::string_view next;
    for (Step step = steps.last; step >= steps.first; --step) {
        if (const std::string_view path = modulePathOf(problem, step); !path.empty()) next = path;
        paths[step - steps.first] = next;
    }
    return paths;
}

Modules runsAtFirstDifference(std::vector<std::string_view> paths, Step first) {
    while (std::ranges::any_of(paths, [](std::string_view path) { return !path.empty(); })) {
        Modules runs;
        for (Step step = first; std::string_view& path : paths) {
            const std::size_t end = endOfLevel(path, 0);
            const std::string_view level = withoutSeparator(path.substr(0, end));
            path.remove_prefix(end);
            if (runs.empty() || runs.back().name != level) runs.push_back({{step, step}, std::string(level)});
            runs.back().steps.last = step++;
        }
        if (runs.size() > 1) return runs;
    }
    Modules ops;
    for (Step step = first; step < first + std::ssize(paths); ++step) ops.push_back({{step, step}});
    return ops;
}

// Splits the steps at the first level at which their paths differ. If that gives too many parts, neighbours are joined.
Modules splitByModule(const Problem& problem, Lifetime steps) {
    const Modules runs = runsAtFirstDifference(pathsOf(problem, steps), steps.first);
    const std::size_t stride = (runs.size() + mostParts - 1) / mostParts;
    Modules parts;
    for (std::size_t from = 0; from < runs.size(); from += stride) {
        const auto joined = std::span(runs).subspan(from, std::min(stride, runs.size() - from));
        const std::string& name =
            std::ranges::max_element(joined, {}, [](const Module& run) { return run.steps.length(); })->name;
        parts.push_back({{joined.front().steps.first, joined.back().steps.last},
                         name.empty() || joined.size() > 1 ? name + "…" : name});
    }
    return parts;
}

// The modules that an edge touches, in order, and whether its ends are open.
struct Way {
    std::vector<std::size_t> modules;
    bool isInput;
    bool isOutput;
    auto operator<=>(const Way&) const = default;
};

std::map<Way, std::vector<const Edge*>> bundlesBetween(const Modules& modules, const Dataflow& dataflow) {
    std::map<Way, std::vector<const Edge*>> bundles;
    for (const Edge& edge : dataflow.edges) {
        Way way{{}, edge.hasOpenStart(), edge.isOutput};
        for (const Port& port : edge.ports) way.modules.push_back(moduleAt(modules, port.step));
        way.modules.erase(std::ranges::unique(way.modules).begin(), way.modules.end());
        if (way.modules.size() > 1 || way.isInput || way.isOutput) bundles[way].push_back(&edge);
    }
    return bundles;
}

}  // namespace

Modules foldByModule(const Problem& problem) {
    constexpr std::size_t mostAtFirst = mostParts + 3;
    Modules modules{{{0, std::ssize(problem.graph.ops) - 1}}};
    while (true) {
        const auto largest =
            std::ranges::max_element(modules, {}, [](const Module& each) { return each.steps.length(); });
        Modules finer = modules;
        if (largest->steps.length() * 3 < std::ssize(problem.graph.ops) || !largest->isFolded() ||
            modules.size() + unfold(problem, finer, largest - modules.begin()) > mostAtFirst + 1)
            return modules;
        modules = std::move(finer);
    }
}

std::size_t moduleAt(const Modules& modules, Step step) {
    const auto module = std::ranges::lower_bound(modules, step, {}, [](const Module& each) { return each.steps.last; });
    return std::min<std::size_t>(module - modules.begin(), modules.size() - 1);
}

std::size_t unfold(const Problem& problem, Modules& modules, std::size_t index) {
    const Modules parts = splitByModule(problem, modules[index].steps);
    modules.insert(modules.erase(modules.begin() + static_cast<std::ptrdiff_t>(index)), parts.begin(), parts.end());
    return parts.size();
}

Document foldedDocument(const Problem& problem, const Modules& modules) {
    const Dataflow dataflow = findDataflow(problem);
    Document document{.name = problem.document.name, .options = {.reuse = ReuseLevel::None}};
    document.options.planner = "no-reuse";
    while (document.tensors.size() < problem.graph.tensors.size())
        document.tensors.append({.name = "folded", .size = 0, .role = Role::Constant});
    for (const Module& module : modules) {
        const Op& op = *opAt(problem.graph, module.steps.first);
        document.ops.append(module.isFolded() ? Op{counted(module.steps.length(), "op"), module.name}
                                              : Op{op.name, op.type});
    }
    for (const auto& [way, edges] : bundlesBetween(modules, dataflow)) {
        const TensorId id = edges.front()->tensor;
        Tensor& tensor = document.tensors.edit(id);
        tensor = {.name = edges.size() > 1 ? counted(edges.size(), "tensor") : problem.graph.tensors[id].name,
                  .size = 0};
        for (const Edge* edge : edges) *tensor.size += edge->bytes;
        if (way.isInput || way.isOutput) tensor.role = way.isInput ? Role::Input : Role::Output;
        for (const std::size_t module : way.modules) {
            Op& op = document.ops.edit(static_cast<OpId>(module));
            (module == way.modules.front() && !way.isInput ? op.outputs : op.inputs).push_back(id);
        }
    }
    return document;
}

}  // namespace stowage::ui
