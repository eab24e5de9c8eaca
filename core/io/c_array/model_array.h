#pragma once

#include <cstdint>
#include <string>
#include <vector>

// A TFLite model that a C or C++ source file holds as an array, as `xxd -i` and similar tools write it.
namespace stowage::c {

// How the elements must be written for the array's type.
enum class Notation : std::uint8_t { Unsigned, Signed, Characters, String };

// The views are parts of the source, which must outlive them.
struct ModelArray {
    std::string_view name;  // Empty for a bare list of numbers, which is meant to be included between braces.
    std::string model;
    Notation notation = Notation::Unsigned;
    std::size_t elementSize = 1;
    std::string_view elements;                 // From the first element to the last.
    std::vector<std::string_view> dimensions;  // The numbers between the array's own brackets.
};

// Rejects a source in which an array begins as a model but cannot be read to its end.
std::vector<ModelArray> findModelArrays(std::string_view source);

struct RewrittenSource {
    std::string text;
    bool statesLength = false;  // Whether the source had a constant with the model's length.
};

// Returns the source with another model in one of its arrays, and with that model's length wherever the old one's
// stood.
RewrittenSource withModel(std::string_view source, const ModelArray& array, std::string_view model);

// Returns a new source file that defines `name` and `name`_len.
std::string sourceFor(std::string_view name, std::string_view model);

}  // namespace stowage::c
