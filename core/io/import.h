#pragma once

#include "core/alloc/buddy/script.h"
#include "core/lesson/lesson.h"
#include "core/model/document.h"

#include <functional>
#include <stop_token>

namespace stowage {

struct ReadContext {
    std::stop_token stop;
    std::function<void(double share)> onProgress;
};

struct Import {
    Document document;
    std::vector<std::string> warnings;
    std::vector<std::string> contradictions;  // Where a plan's stated sizes disagree with its own offsets.
    bool isDocument = false;                  // The file is in our document format, so saving over it loses nothing.
    bool isPlan = false;
    std::optional<BuddyScript> script;  // The file is one of these two, and the document is empty.
    std::optional<Lesson> lesson;
};

// Recognises the format by content, gzipped or not; "-" is standard input. Errors begin with the file's name.
Result<Import> readFile(const std::string& path, const ReadContext& context = {});

// The same for bytes in memory. `name` stands for the file in messages and names a document that has no name.
Result<Import> readBytes(std::string_view bytes, const std::string& name, const ReadContext& context = {});

// Sizes follow the dimensions, and the warnings that depend on those are added only here.
// Refuses another io mode or reuse level for a plan, which no longer has its graph.
Status applyOverrides(Import& import, const Options& overrides);

// Says what to do with a buddy script or a lesson instead.
Status checkPlannable(const Import& import);

// How messages refer to a path.
std::string displayPath(const std::string& path);

// The endings that readable files usually have, such as "json", for a file dialog.
std::vector<std::string_view> readableEndings();

}  // namespace stowage
