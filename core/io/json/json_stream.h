#pragma once

#include "core/io/reader.h"

#include <nlohmann/json.hpp>

namespace stowage {

using Json = nlohmann::ordered_json;

struct JsonField {
    std::string key;
    Json value;
};

// The members of one object, in the file's order.
using JsonRecord = std::span<const JsonField>;

// What to do with a file's outermost object. Its long lists of records are handed over one record at a time, so that
// no tree of the whole file is ever built.
struct JsonHandlers {
    std::map<std::string, std::function<void(JsonRecord)>, std::less<>> records;  // By the name of the list.
    std::function<void(const JsonField&)> member;                                 // All other members.
};

// Adds the line to every error, the handlers' too. Returns the names of the record lists that were present.
std::vector<std::string> streamJson(std::string_view text, const JsonHandlers& handlers, const ReadContext& context);

struct JsonHeader {
    std::optional<Json> format;
    std::optional<Json> version;
};

// Reads only as far as it must to find the format and the version, wherever they stand. Rejects text that is not JSON.
JsonHeader readJsonHeader(std::string_view text);

}  // namespace stowage
