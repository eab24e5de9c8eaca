#include "core/torch/call_site.h"

#include "core/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace stowage {
namespace {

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
