#include "core/io/export.h"

#include "core/io/atomic_file.h"
#include "core/verify/caveats.h"

namespace stowage {
namespace {

constexpr std::array writers{
    PlanFormat{.ending = ".json", .title = "Plan as JSON", .write = writePlanJson},
    PlanFormat{.ending = ".csv", .title = "Plan as CSV", .write = writePlanCsv, .warnings = csvWarnings},
    PlanFormat{.ending = ".h", .title = "Plan as a C header", .build = buildCHeader, .warnings = cHeaderWarnings},
    PlanFormat{.ending = ".tflite",
               .title = "TFLite model with the plan inside",
               .build = buildPlannedTflite,
               .warnings = tfliteWarnings},
};

Status writePlan(const PlanFormat& format, const Solution& solution, const std::string& path) {
    if (format.write) return writeFileAtomically(path, [&](std::ostream& out) { format.write(solution, out); });
    const auto content = format.build(solution);
    if (!content) return fail("{}: nothing was written: {}", printable(path), content.error().message);
    return writeFileAtomically(path, [&](std::ostream& out) { out << *content; });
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
    const Status written = solution.checkUsable().and_then([&] { return writePlan(**format, solution, path); });
    if (!written) return fail(written.error());
    return (*format)->warnings ? (*format)->warnings(solution) : std::vector<std::string>{};
}

Status checkDeployable(const Solution& solution) {
    if (const std::string whatIfs = describeWhatIfs(solution.problem()); !whatIfs.empty()) return fail("{}", whatIfs);
    if (!solution.faults().empty()) return fail("the layout has faults: {}", solution.describeFaults(1).front());
    return {};
}

Status saveScript(const Script& script, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeScriptJson(script, out); });
}

Status saveDocument(const Document& document, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeDocumentJson(document, out); });
}

}  // namespace stowage
