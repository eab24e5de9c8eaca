#pragma once

#include "core/alloc/script.h"
#include "core/lesson/lesson.h"
#include "core/model/document.h"

#include <functional>
#include <stop_token>
#include <variant>

namespace stowage {

struct ReadContext {
    std::stop_token stop;
    std::function<void(double fraction)> onProgress;
    std::optional<std::string> part;  // The method or module to read, as the user gave it. Other formats ignore it.
};

enum class FileOrigin : std::uint8_t {
    Foreign,   // Another tool's format.
    Document,  // Our document format, so saving over the file loses nothing.
    Plan,      // A plan that we exported, which no longer has its graph.
};

struct ImportedDocument {
    Document document;
    std::vector<std::string> warnings;
    std::vector<std::string> contradictions;  // The places where a plan's stated sizes disagree with its own offsets.
    FileOrigin origin = FileOrigin::Foreign;
    std::string displayName;  // Stands for the file in messages.
};

struct ImportedScript {
    Script script;
    std::vector<std::string> warnings;
};

// What a file can hold.
using Import = std::variant<ImportedDocument, ImportedScript, Lesson>;

// Recognises the format by the content, gzipped or not. "-" is standard input, and a folder may hold a dump by XLA.
// Errors begin with the file's name.
Result<Import> readFile(const std::string& path, const ReadContext& context = {});
// Does the same as readFile for bytes in memory. `name` stands for the file in messages, and names a document that has
// no name.
Result<Import> readBytes(std::string_view bytes, const std::string& name, const ReadContext& context = {});

// These are for callers that can only plan. They refuse a script or a lesson, and say what to do with it instead.
Result<ImportedDocument> requireDocument(Result<Import> import, const std::string& place);
Result<ImportedDocument> readDocumentFile(const std::string& path, const ReadContext& context = {});
Result<ImportedDocument> readDocumentBytes(std::string_view bytes, const std::string& name,
                                           const ReadContext& context = {});

// Returns the name that messages use for a path.
std::string displayPath(const std::string& path);

// The endings that readable files usually have, such as "json", for a file dialog.
std::vector<std::string_view> readableEndings();

}  // namespace stowage
