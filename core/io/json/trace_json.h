#pragma once

#include "core/io/json/json_stream.h"
#include "core/io/json/json_writer.h"

// The "trace" member of a document.
namespace stowage {

// Reads a list of two numbers.
std::array<std::int64_t, 2> asPairOf(const Json& list, std::int64_t (*read)(const Json&));

Trace asTrace(const Json& object);
void writeTrace(JsonWriter& json, const Trace& trace);

// Addresses and streams need all 64 bits, which not every reader of JSON keeps in a number. So they are text: "0x7f00".
std::uint64_t asAddress(const Json& value);
std::string formatAddress(std::uint64_t address);

StackId asStackId(const Json& value);

// Rejects a stack that the trace does not have.
void checkStack(const Trace& trace, std::optional<StackId> stack);

}  // namespace stowage
