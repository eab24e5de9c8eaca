// One method of an ExecuTorch program, with the plan that the exporter made for it.
#include "core/io/executorch/translation.h"
#include "core/io/reader.h"

namespace stowage {
namespace {

// Leaves out the methods that only return a constant, unless there is no other or it is the one that was asked for.
std::vector<ProgramPart> listMethods(const executorch::Program& program, const std::optional<std::string>& wanted) {
    const auto runs = [](const executorch::Method& method) { return !method.instructions.empty(); };
    const bool someRuns = std::ranges::any_of(program.methods, runs);
    std::vector<ProgramPart> parts;
    for (const executorch::Method& method : program.methods) {
        if (someRuns && !runs(method) && method.name != wanted) continue;
        ProgramPart& part = parts.emplace_back(method.name);
        for (const executorch::StoredArena& arena : method.arenas) part.size += arena.size;
    }
    return parts;
}

std::string chooseMethod(const std::vector<ProgramPart>& methods, const std::optional<std::string>& wanted) {
    const auto named = std::ranges::find(methods, wanted.value_or("forward"), &ProgramPart::name);
    if (named != methods.end()) return named->name;
    if (wanted) reject("there is no method {}; choose {}", inQuotes(*wanted), listParts(methods));
    return std::ranges::max_element(methods, {}, &ProgramPart::size)->name;
}

}  // namespace

// The zero byte keeps a text from matching.
bool isExecuTorch(std::string_view bytes) {
    return bytes.size() >= 8 && bytes.substr(4, 4) == "ET12" && bytes.substr(0, 4).find('\0') != std::string_view::npos;
}

ImportedDocument readExecuTorch(std::string_view bytes, const ReadContext& context) {
    const executorch::Program program = executorch::readProgram(bytes, context);
    std::vector<ProgramPart> methods = listMethods(program, context.part);
    const auto method =
        std::ranges::find(program.methods, chooseMethod(methods, context.part), &executorch::Method::name);
    ImportedDocument import = executorch::translate(program, *method).import;
    import.document.parts = std::move(methods);
    if (program.lacksSegments)
        import.warnings.emplace_back("the file is cut off in its weights, so ExecuTorch will not load it");
    return import;
}

}  // namespace stowage
