#pragma once

#include "core/io/json/json_fields.h"
#include "core/io/json/json_writer.h"

// RuntimeNeeds as JSON. A document holds them so that it keeps its figures without the model, and a plan adds its own.
namespace stowage {

// The member that holds them in a document. In a plan it is "runtime".
inline constexpr std::string_view documentNeedsKey = "tflite_micro";

// Writes the members of the object. `head` is the total of a plan, if there is one.
void writeRuntimeNeeds(JsonWriter& json, const RuntimeNeeds& needs, std::optional<Bytes> head);
// Writes only the target, and the figures or the failures that a plan of `head` bytes has on it.
void writeRuntimeFigures(JsonWriter& json, const RuntimeNeeds& needs, Bytes head);
void writeTailBytes(JsonWriter& json, const TailBytes& tail);

// Passes over the figures that follow from a plan, and over members that it does not know.
RuntimeNeeds asRuntimeNeeds(const Json& object);

}  // namespace stowage
