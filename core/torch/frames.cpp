#include "core/torch/frames.h"

#include <fmt/format.h>

namespace stowage {
namespace {

bool containsText(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// torch.compile names the code that it writes after a hash of 52 letters.
bool isGenerated(const Frame& frame) {
    const std::string_view name = fileNameOf(frame);
    return name.starts_with("<eval_with_key>") || containsText(frame.file, "torchinductor") ||
           (name.size() == 55 && name.starts_with('c') && !containsText(name, "_"));
}

// Returns an empty view if either delimiter is missing.
std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
    const std::size_t start = text.find(before);
    if (start == std::string_view::npos) return {};
    text.remove_prefix(start + before.size());
    const std::size_t end = text.find(after);
    return end == std::string_view::npos ? "" : text.substr(0, end);
}

}  // namespace

std::string_view fileNameOf(const Frame& frame) {
    return std::string_view(frame.file).substr(frame.file.find_last_of("/\\") + 1);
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

bool isInPath(const Frame& frame, std::string_view part) {
    return !std::ranges::search(frame.file, part, {}, [](char letter) {
                return letter == '\\' ? '/' : letter;
            }).empty();
}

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

}  // namespace stowage
