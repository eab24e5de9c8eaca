#include "core/explain/call_tree.h"

#include "core/lower/grouping.h"
#include "core/torch/frames.h"

#include <fmt/format.h>

#include <ranges>

namespace stowage {
namespace {

using CallPath = std::vector<std::string>;

// Leaves out C++ frames and the insides of PyTorch, and ends at the outermost operator. A profiler has a frame for a
// module and another for its `forward`, of which the first is enough.
CallPath pathOfStack(const Trace& trace, StackId stack) {
    CallPath path;
    bool followsModule = false;
    for (const FrameId id : std::views::reverse(trace.stacks[stack])) {
        const Frame& frame = trace.frames[id];
        if (std::string op = operatorOf(frame); !op.empty()) {
            path.push_back(std::move(op));
            break;
        }
        if (frame.function.starts_with(modulePrefix)) {
            path.push_back(frame.function.substr(modulePrefix.size()));
            followsModule = true;
        } else if (const std::string_view node = backwardNodeOf(frame); !node.empty()) {
            if (std::ranges::count(path, "backward") == 0) path.emplace_back("backward");
            if (path.back() != node) path.emplace_back(node);
        } else if (frame.file == annotationFile) {
            path.push_back(frame.function);
        } else if (originOf(frame) > FrameOrigin::Torch &&
                   !(std::exchange(followsModule, false) && frame.function == "forward")) {
            path.push_back(fmt::format("{}:{} {}", fileNameOf(frame), frame.line, frame.function));
        }
    }
    return path;
}

CallPath pathWithoutStack(const Problem& problem, ItemId item) {
    if (problem.capabilities.hasTrace) {
        const std::string_view source = groupOf(problem, item, GroupBy::Source);
        CallPath path{std::string(source.empty() ? "no call stack" : source)};
        if (problem.capabilities.hasPhases) path.emplace_back(groupOf(problem, item, GroupBy::Category));
        return path;
    }
    const std::string_view module = groupOf(problem, item, GroupBy::Module);
    CallPath path;
    for (const auto part : std::views::split(module, module.find('/') == std::string_view::npos ? '.' : '/')) {
        if (!part.empty()) path.emplace_back(part.begin(), part.end());
    }
    const std::string_view source = groupOf(problem, item, GroupBy::Source);
    if (problem.capabilities.isCompilerDump && !source.empty() && source != module) path.emplace_back(source);
    path.emplace_back(shortName(nameOf(problem, item)));
    return path;
}

class CallTreeBuilder {
public:
    explicit CallTreeBuilder(const Problem& problem)
        : m_problem(problem), m_branchOfStack(problem.document.trace->stacks.size()) {}

    CallTree build(Step step) {
        for (const Block& block : m_problem.blocks) {
            if (block.size == 0 || !block.life.contains(step)) continue;
            Branch& branch = m_branches[branchOf(block.owner)];
            branch.items.push_back(block.owner);
            branch.size += block.size;
        }
        for (std::size_t branch = m_branches.size() - 1; branch > 0; --branch)
            m_branches[m_branches[branch].parent].size += m_branches[branch].size;
        append(0, {.label = "all"});
        return std::move(m_tree);
    }

private:
    struct Branch {
        std::size_t parent = 0;
        std::map<std::string, std::size_t> children;
        std::vector<ItemId> items;
        Bytes size = 0;
    };

    std::size_t branchOf(ItemId item) {
        const Tensor* tensor = tensorOf(m_problem, item);
        if (!tensor || !tensor->details->stack) return branchAt(pathWithoutStack(m_problem, item));
        auto& known = m_branchOfStack[*tensor->details->stack];
        if (!known) {
            const CallPath path = pathOfStack(*m_problem.document.trace, *tensor->details->stack);
            known = branchAt(path.empty() ? pathWithoutStack(m_problem, item) : path);
        }
        return *known;
    }

    std::size_t branchAt(const CallPath& path) {
        constexpr std::size_t mostLevels = 200;
        std::size_t branch = 0;
        for (const std::string& label : firstFew(path, mostLevels)) {
            const std::size_t child = m_branches[branch].children.try_emplace(label, m_branches.size()).first->second;
            if (child == m_branches.size()) m_branches.push_back({.parent = branch});
            branch = child;
        }
        return branch;
    }

    void append(std::size_t index, CallTree::Node node) {
        const Branch& branch = m_branches[index];
        node.size = branch.size;
        node.firstItem = m_tree.items.size();
        const std::size_t position = m_tree.nodes.size();
        m_tree.nodes.push_back(node);
        std::vector<std::pair<std::string, std::size_t>> children(branch.children.begin(), branch.children.end());
        std::ranges::stable_sort(children, std::greater{},
                                 [this](const auto& child) { return m_branches[child.second].size; });
        for (Bytes offset = node.offset; auto& [label, child] : children) {
            append(child, {.label = std::move(label), .offset = offset, .depth = node.depth + 1, .parent = position});
            offset += m_branches[child].size;
        }
        m_tree.items.insert(m_tree.items.end(), branch.items.begin(), branch.items.end());
        m_tree.nodes[position].itemCount = m_tree.items.size() - node.firstItem;
    }

    const Problem& m_problem;
    std::vector<Branch> m_branches{1};
    IdVector<StackId, std::optional<std::size_t>> m_branchOfStack;
    CallTree m_tree;
};

}  // namespace

CallTree callTreeAt(const Problem& problem, Step step) {
    return CallTreeBuilder(problem).build(step);
}

}  // namespace stowage
