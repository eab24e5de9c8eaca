#include "core/io/export.h"

#include "core/io/atomic_file.h"
#include "core/io/file_bytes.h"
#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"

#include <sstream>

namespace stowage {
namespace {

constexpr std::array writers{
    PlanFormat{.ending = ".json", .title = "Plan as JSON", .write = writePlanJson},
    PlanFormat{.ending = ".csv", .title = "Plan as CSV", .write = writePlanCsv, .warnings = csvWarnings},
    PlanFormat{.ending = ".h", .title = "Plan as a C header", .build = buildCHeader},
    PlanFormat{.ending = ".html", .title = "Report as a web page", .build = buildHtmlReport},
    PlanFormat{.ending = ".tflite", .title = "TFLite model with the plan inside", .build = buildPlannedTflite},
    PlanFormat{.ending = ".pte", .title = "ExecuTorch program with the plan inside", .build = buildPlannedExecuTorch},
    PlanFormat{.ending = ".cc", .title = "That model as an array in a .cc file", .build = buildPlannedCArray},
    PlanFormat{.ending = ".cpp", .title = "That model as an array in a .cpp file", .build = buildPlannedCArray},
    PlanFormat{.ending = ".c", .title = "That model as an array in a .c file", .build = buildPlannedCArray},
};

using Warnings = std::vector<std::string>;

void writeBuilt(const BuiltFile& built, std::ostream& out) {
    constexpr std::size_t sliceBytes = std::size_t{32} << 20;
    out << built.content;
    if (!built.original) return;
    const std::string_view bytes = built.original->bytes();
    for (std::size_t start = built.restStart; start < bytes.size() && out; start += sliceBytes) {
        out << bytes.substr(start, sliceBytes);
        built.original->releasePages();
    }
    if (!built.original->checkUnchanged()) out.setstate(std::ios::failbit);
}

Result<Warnings> writePlan(const PlanFormat& format, const Solution& solution, const std::string& path) {
    if (format.write) {
        return writeFileAtomically(path, [&](std::ostream& out) { format.write(solution, out); }).map([&] {
            return format.warnings ? format.warnings(solution) : Warnings();
        });
    }
    const auto built = format.build(solution);
    if (!built) return fail("{}: nothing was written: {}", printable(path), built.error().message);
    return writeFileAtomically(path, [&](std::ostream& out) { writeBuilt(*built, out); }).map([&] {
        return built->warnings;
    });
}

}  // namespace

std::span<const PlanFormat> planFormats() {
    return writers;
}

Result<const PlanFormat*> planFormatFor(const std::string& path) {
    return formatByEnding(planFormats(), path);
}

Result<std::vector<std::string>> exportPlan(const Solution& solution, const std::string& path) {
    const auto format = planFormatFor(path);
    if (!format) return fail(format.error());
    return solution.checkUsable().and_then([&] { return writePlan(**format, solution, path); });
}

Status checkDeployable(const Solution& solution) {
    if (const std::string whatIfs = describeWhatIfs(solution.problem()); !whatIfs.empty()) return fail("{}", whatIfs);
    if (const std::string estimate = describeReplanning(solution); !estimate.empty())
        return fail("this plan is {}", estimate);
    if (!solution.faults().empty()) return fail("the layout has faults: {}", solution.describeFaults(1).front());
    if (const auto& runtime = solution.problem().runtime; runtime && !runtime->loads())
        return fail("on {}, {}", printable(runtime->target), describeRuntimeFailures(*runtime).front());
    return {};
}

Status saveLesson(const Lesson& lesson, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeLessonJson(lesson, out); });
}

std::string jsonOf(const Document& document) {
    std::ostringstream text;
    writeDocumentJson(document, text);
    return text.str();
}

std::string jsonOf(const Script& script) {
    std::ostringstream text;
    writeScriptJson(script, text);
    return text.str();
}

Status saveScript(const Script& script, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeScriptJson(script, out); });
}

Status saveDocument(const Document& document, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeDocumentJson(document, out); });
}

}  // namespace stowage
