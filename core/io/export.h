#pragma once

#include "core/alloc/script.h"
#include "core/lesson/lesson.h"
#include "core/verify/solution.h"

#include <iosfwd>

namespace stowage {

class FileBytes;

// The content of a file, and what its user should be told of it.
struct BuiltFile {
    std::string content;
    std::vector<std::string> warnings;
    // If there is an original, its bytes from `restStart` on follow the content. They may be too many to hold.
    std::shared_ptr<const FileBytes> original;
    std::size_t restStart = 0;
};

struct PlanFormat {
    std::string_view ending;
    std::string_view title;
    void (*write)(const Solution&, std::ostream&) = nullptr;
    std::vector<std::string> (*warnings)(const Solution&) = nullptr;  // Says what `write` leaves out.
    // A format that may refuse a plan has this instead of the two above.
    Result<BuiltFile> (*build)(const Solution&) = nullptr;
};

std::span<const PlanFormat> planFormats();

// Finds the row of a table of formats whose `ending` the path has.
template <class Format>
Result<const Format*> formatByEnding(std::span<const Format> formats, const std::string& path) {
    std::vector<std::string> endings;
    for (const Format& format : formats) {
        if (lowerCased(path).ends_with(format.ending)) return &format;
        endings.emplace_back(format.ending);
    }
    return fail("{}: the ending chooses the format, and must be {}", printable(path), listed(endings, "or"));
}

Result<const PlanFormat*> planFormatFor(const std::string& path);

// Replaces the file whole or not at all, and returns warnings.
Result<std::vector<std::string>> exportPlan(const Solution& solution, const std::string& path);
Status saveDocument(const Document& document, const std::string& path);
Status saveScript(const Script& script, const std::string& path);
Status saveLesson(const Lesson& lesson, const std::string& path);

// These return the JSON that a page of a lesson holds as its content.
std::string jsonOf(const Document& document);
std::string jsonOf(const Script& script);

// These writers stream their output, so they need little memory.
void writeDocumentJson(const Document& document, std::ostream& out);
void writePlanJson(const Solution& solution, std::ostream& out);
void writePlanCsv(const Solution& solution, std::ostream& out);
void writeScriptJson(const Script& script, std::ostream& out);
void writeLessonJson(const Lesson& lesson, std::ostream& out);

// Fails if the plan has what-ifs or faults or is an estimate, since a runtime that followed it could compute wrong
// results. Also fails if the target cannot load the model.
Status checkDeployable(const Solution& solution);
Result<BuiltFile> buildCHeader(const Solution& solution);
// This includes the advice, so it plans the document about a dozen times more.
Result<BuiltFile> buildHtmlReport(const Solution& solution);
// These two return a copy of the model with the plan inside, as a .tflite file and as a C array. The copy has been read
// back and verified.
Result<BuiltFile> buildPlannedTflite(const Solution& solution);
Result<BuiltFile> buildPlannedCArray(const Solution& solution);

// Returns a copy of the ExecuTorch program in which the planned method has other offsets and arena sizes.
Result<BuiltFile> buildPlannedExecuTorch(const Solution& solution);

std::vector<std::string> csvWarnings(const Solution& solution);

}  // namespace stowage
