#pragma once

#include "core/alloc/script.h"
#include "core/verify/solution.h"

#include <iosfwd>

namespace stowage {

struct PlanFormat {
    std::string_view ending;
    std::string_view title;
    void (*write)(const Solution&, std::ostream&) = nullptr;
    // A format that may refuse a plan has this instead of `write`.
    Result<std::string> (*build)(const Solution&) = nullptr;
    std::vector<std::string> (*warnings)(const Solution&) = nullptr;  // Says what the format leaves out.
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

// These writers stream their output, so they need little memory.
void writeDocumentJson(const Document& document, std::ostream& out);
void writePlanJson(const Solution& solution, std::ostream& out);
void writePlanCsv(const Solution& solution, std::ostream& out);
void writeScriptJson(const Script& script, std::ostream& out);

// Fails if the plan has what-ifs or faults, since a runtime that followed it would compute wrong results.
Status checkDeployable(const Solution& solution);

Result<std::string> buildCHeader(const Solution& solution);

// Returns a copy of the model file with the plan inside. The copy has been read back and verified.
Result<std::string> buildPlannedTflite(const Solution& solution);

std::vector<std::string> csvWarnings(const Solution& solution);
std::vector<std::string> cHeaderWarnings(const Solution& solution);
std::vector<std::string> tfliteWarnings(const Solution& solution);

}  // namespace stowage
