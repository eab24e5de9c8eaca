#include "core/trace/call_site.h"

#include "core/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace stowage {
namespace {

constexpr std::string_view modulePrefix = "nn.Module: ";

// Who wrote a frame's code, ordered from the least informative to the most.
enum class FrameOrigin : std::uint8_t { Native, Profiler, Torch, Library, User };

bool containsText(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string_view fileNameOf(const Frame& frame) {
    return std::string_view(frame.file).substr(frame.file.find_last_of("/\\") + 1);
}

// torch.compile names the code that it writes after a hash of 52 letters.
bool isGenerated(const Frame& frame) {
    const std::string_view name = fileNameOf(frame);
    return name.starts_with("<eval_with_key>") || containsText(frame.file, "torchinductor") ||
           (name.size() == 55 && name.starts_with('c') && !containsText(name, "_"));
}

FrameOrigin originOf(const Frame& frame) {
    if (frame.file == operatorFile || frame.file == annotationFile || frame.function.starts_with(modulePrefix))
        return FrameOrigin::Profiler;
    if (!frame.file.ends_with(".py") && !frame.file.ends_with(".ipynb") && !frame.file.starts_with('<'))
        return FrameOrigin::Native;
    std::string path = '/' + frame.file;
    std::ranges::replace(path, '\\', '/');
    if (containsText(path, "-packages/torch/") || path.starts_with("/torch/") ||
        containsText(path, "/pytorch/torch/") || isGenerated(frame))
        return FrameOrigin::Torch;
    const bool installed =
        containsText(path, "-packages/") || containsText(path, "/lib/python") || path.starts_with("/<frozen");
    return installed ? FrameOrigin::Library : FrameOrigin::User;
}

// Returns an empty view if either delimiter is missing.
std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
    const std::size_t start = text.find(before);
    if (start == std::string_view::npos) return {};
    text.remove_prefix(start + before.size());
    const std::size_t end = text.find(after);
    return end == std::string_view::npos ? "" : text.substr(0, end);
}

// Returns the autograd node that the frame runs, such as "MulBackward0", if it runs one.
std::string_view backwardNodeOf(const Frame& frame) {
    constexpr std::string_view evaluating = "autograd::engine::evaluate_function: ";
    if (frame.function.starts_with(evaluating)) return std::string_view(frame.function).substr(evaluating.size());
    if (frame.function.starts_with("torch::autograd::AccumulateGrad::")) return "AccumulateGrad";
    const std::string_view node = between(frame.function, "torch::autograd::generated::", "::apply(");
    return node.find_first_of(":(<") == std::string_view::npos ? node : "";
}

std::string operatorOf(const Frame& frame) {
    if (frame.file == operatorFile) return frame.function.starts_with("aten::") ? frame.function : "";
    const std::string_view name =
        frame.function.starts_with("at::_ops::") ? between(frame.function, "_ops::", "::call(") : "";
    return name.empty() ? "" : fmt::format("aten::{}", name);
}

// "encoder/model.py".
std::string_view folderAndNameOf(const Frame& frame) {
    const std::string_view path = frame.file;
    const std::string_view folder = path.substr(0, path.find_last_of("/\\"));
    return path.substr(folder.find_last_of("/\\") + 1);
}

// The notable frames of a stack, collected from the innermost outwards.
struct StackSummary {
    const Frame* bestFrame = nullptr;     // The innermost frame of the most informative origin.
    const Frame* outsideTorch = nullptr;  // The innermost frame of a library or of the user.
    const Frame* profiled = nullptr;      // The innermost operator or annotation.
    std::string outermostOperator;
    std::string_view backwardNode;
    bool isBackward = false;
    std::vector<std::string_view> modules;  // The innermost module comes first.

    void note(const Frame& frame) {
        const FrameOrigin origin = originOf(frame);
        if (origin >= FrameOrigin::Torch && (!bestFrame || origin > originOf(*bestFrame))) bestFrame = &frame;
        if (origin > FrameOrigin::Torch && !outsideTorch) outsideTorch = &frame;
        if (origin > FrameOrigin::Profiler) return;
        if (frame.function.starts_with(modulePrefix)) {
            modules.push_back(std::string_view(frame.function).substr(modulePrefix.size()));
        } else if (origin == FrameOrigin::Profiler && !profiled) {
            profiled = &frame;
        }
        if (std::string name = operatorOf(frame); !name.empty()) outermostOperator = std::move(name);
        if (backwardNode.empty()) backwardNode = backwardNodeOf(frame);
        isBackward = isBackward || frame.function.starts_with("torch::autograd::Engine::");
    }
};

}  // namespace

CallSites::CallSites(const Trace& trace) : m_trace(trace) {
    std::map<std::string_view, std::string_view> paths;
    for (const Frame& frame : trace.frames) {
        if (originOf(frame) < FrameOrigin::Library) continue;
        const std::string_view path = folderAndNameOf(frame);
        const std::string_view firstPath = paths.emplace(fileNameOf(frame), path).first->second;
        if (firstPath != path) m_ambiguousNames.insert(fileNameOf(frame));
    }
}

std::string_view CallSites::fileOf(const Frame& frame) const {
    return m_ambiguousNames.contains(fileNameOf(frame)) ? folderAndNameOf(frame) : fileNameOf(frame);
}

CallSite CallSites::of(StackId stack) const {
    const auto lineOf = [this](const Frame& frame) { return fmt::format("{}:{}", fileOf(frame), frame.line); };
    StackSummary found;
    for (const FrameId frame : m_trace.stacks[stack]) found.note(m_trace.frames[frame]);

    CallSite site{.opType = found.outermostOperator};
    if (site.opType.empty() && found.profiled) site.opType = found.profiled->function;
    const bool backward = found.isBackward || !found.backwardNode.empty();
    if (found.bestFrame) {
        site.source = fmt::format("{} {}", lineOf(*found.bestFrame), found.bestFrame->function);
    } else if (backward) {
        site.source = fmt::format("backward: {}", found.backwardNode.empty() ? site.opType : found.backwardNode);
    } else {
        site.source = site.opType;
    }

    if (!found.modules.empty()) {
        site.module = fmt::to_string(fmt::join(found.modules.rbegin(), found.modules.rend(), "."));
    } else if (found.outsideTorch) {
        site.module = fileOf(*found.outsideTorch);
    } else if (backward) {
        site.module = "backward";
    }
    site.name = found.bestFrame && !found.profiled ? lineOf(*found.bestFrame) : site.opType;
    if (site.name.empty()) site.name = found.backwardNode;
    return site;
}

std::string formatStack(const Trace& trace, StackId stack, bool whole) {
    const auto isNative = [&](FrameId frame) { return originOf(trace.frames[frame]) == FrameOrigin::Native; };
    whole = whole || std::ranges::all_of(trace.stacks[stack], isNative);
    std::string text;
    for (const FrameId id : trace.stacks[stack]) {
        if (!whole && isNative(id)) continue;
        const Frame& frame = trace.frames[id];
        const std::string place = fmt::format("{}:{} ", whole ? frame.file : fileNameOf(frame), frame.line);
        text += printable(frame.line > 0 ? place + frame.function : frame.function) + '\n';
    }
    return text;
}

}  // namespace stowage
