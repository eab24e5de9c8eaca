#pragma once

#include "core/lower/problem.h"

// Converters name tensors by long paths that differ in one small part. A label keeps that part.
namespace stowage::ui {

// Returns the end of each name, after whichever earlier parts tell it from the other names that end alike. Different
// names get different labels. O(n log n) for each part.
std::vector<std::string> shortLabelsOf(std::span<const std::string> names);
// Returns a label for each item, or none if no name can be shortened.
std::vector<std::string> shortLabelsOf(const Problem& problem);

// Cuts each word to at most `letters` letters and keeps the numbers, so that "activation_12/Relu" becomes "act_12/Rel".
std::string abbreviated(std::string_view label, std::size_t letters);

}  // namespace stowage::ui
