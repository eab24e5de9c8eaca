#pragma once

#include "core/model/trace.h"

// What a single frame of a PyTorch call stack is.
namespace stowage {

// Frames that are made from a profiler's own events have one of these in place of a file.
inline constexpr std::string_view operatorFile = "(operator)";
inline constexpr std::string_view annotationFile = "(annotation)";
// The profiler adds a frame such as "nn.Module: Block_3" for each call of a module.
inline constexpr std::string_view modulePrefix = "nn.Module: ";

// Who wrote a frame's code, ordered from the least informative to the most.
enum class FrameOrigin : std::uint8_t { Native, Profiler, Torch, Library, User };

FrameOrigin originOf(const Frame& frame);
std::string_view fileNameOf(const Frame& frame);

// Returns whether the frame's path has this part, such as "torch/optim/", with either kind of slash.
bool isInPath(const Frame& frame, std::string_view part);

// Returns the autograd node that the frame runs, such as "MulBackward0", if it runs one.
std::string_view backwardNodeOf(const Frame& frame);

// Returns the operator that the frame runs, such as "aten::addmm", if it runs one.
std::string operatorOf(const Frame& frame);

}  // namespace stowage
