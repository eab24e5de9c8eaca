#include "core/io/export.h"

#include "core/io/atomic_file.h"

namespace stowage {
namespace {

constexpr std::array formats{
    PlanFormat{.ending = ".json", .title = "Plan as JSON", .write = writePlanJson},
    PlanFormat{.ending = ".csv", .title = "Plan as CSV", .write = writePlanCsv, .losses = csvLosses},
};

}  // namespace

std::span<const PlanFormat> planFormats() {
    return formats;
}

Result<const PlanFormat*> planFormatFor(const std::string& path) {
    return formatByEnding(planFormats(), path);
}

Result<std::vector<std::string>> exportPlan(const Solution& solution, const std::string& path) {
    const auto format = planFormatFor(path);
    if (!format) return fail(format.error());
    const Status written = solution.checkUsable().and_then(
        [&] { return writeFileAtomically(path, [&](std::ostream& out) { (*format)->write(solution, out); }); });
    if (!written) return fail(written.error());
    return (*format)->losses ? (*format)->losses(solution) : std::vector<std::string>{};
}

Status saveBuddyScript(const BuddyScript& script, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeBuddyScriptJson(script, out); });
}

Status saveDocument(const Document& document, const std::string& path) {
    return writeFileAtomically(path, [&](std::ostream& out) { writeDocumentJson(document, out); });
}

}  // namespace stowage
