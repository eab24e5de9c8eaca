#pragma once

#include "core/io/json/json_stream.h"
#include "core/io/json/json_writer.h"

// Options as members of a JSON object, by the option table.
namespace stowage {

// Returns false if the field is no option. With a planner's id, it reads a member of that planner's own object.
bool readOption(const JsonField& field, Options& options, std::string_view planner = {});

// Writes the options that are set as members of the open object. With a planner's id, it writes only that planner's.
void writeOptions(JsonWriter& json, const Options& options, std::string_view planner = {});

// Files have one field for two things: `"reorder": true` asks for a search, and `"reorder": false` says that the ops
// have been rearranged. These two convert between that field and Document::order.
Options optionsAsSaved(const Document& document);
void takeOrderFromSavedOptions(Document& document);

}  // namespace stowage
