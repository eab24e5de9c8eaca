// The buffer assignment of one module that XLA has compiled, from its text or from the folder that XLA dumped it to.
#include "core/io/encoding.h"
#include "core/io/file_bytes.h"
#include "core/io/reader.h"
#include "core/io/xla/module_document.h"
#include "core/io/xla/scanner.h"

#include <filesystem>

namespace stowage {
namespace {

namespace fs = std::filesystem;

// A module's files share a stem, such as "module_0010.jit_step.cpu_after_optimizations", and have these endings.
constexpr std::string_view assignmentEnding = "-buffer-assignment.txt";
constexpr std::string_view valuesEnding = "-buffer-assignment-values.txt";
constexpr std::string_view rangesEnding = "-live-range.txt";
constexpr std::string_view hloEnding = ".txt";

class DumpFile {
public:
    // A file that does not exist has no text.
    DumpFile(const std::string& stem, std::string_view ending) : m_path(stem + std::string(ending)) {
        if (std::error_code error; !fs::exists(m_path, error)) return;
        within([&] {
            m_file = orReject(FileBytes::open(m_path.string()));
            m_text = orReject(decodeText(m_file->bytes()));
        });
    }
    DumpFile(const DumpFile&) = delete;
    DumpFile& operator=(const DumpFile&) = delete;
    ~DumpFile() = default;

    std::string_view text() const { return m_text.utf8(); }

    // Puts the file's name in front of an error, unless the caller does so because this is the file that was opened.
    void within(const std::function<void()>& read, const fs::path& opened = {}) const {
        m_path.filename() == opened.filename() ? read()
                                               : atPlace([&] { return printable(m_path.filename().string()); }, read);
    }

    void requireUnchanged() const {
        if (m_file) within([&] { orReject(m_file->checkUnchanged()); });
    }

private:
    fs::path m_path;
    std::optional<FileBytes> m_file;
    DecodedText m_text;
};

struct DumpedModule {
    std::string stem;  // This includes the folder.
    ProgramPart part;
};

// Drops the name of the stage, such as ".sm_8.0_gpu_after_optimizations".
std::string moduleNameOf(const std::string& stem) {
    if (!stem.ends_with("after_optimizations")) return toValidUtf8(stem);
    const std::size_t gpu = stem.rfind(".sm_");
    return toValidUtf8(stem.substr(0, gpu == std::string::npos ? stem.rfind('.') : gpu));
}

// Lists the modules by name. Their sizes stay 0, so no file is opened.
std::vector<DumpedModule> modulesIn(const fs::path& folder) {
    std::vector<DumpedModule> modules;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::string name = entry->path().filename().string();
        if (!name.ends_with(assignmentEnding)) continue;
        name.resize(name.size() - assignmentEnding.size());
        modules.push_back({(folder / name).string(), {moduleNameOf(name)}});
    }
    std::ranges::sort(modules, {}, &DumpedModule::stem);
    return modules;
}

// Every file of a numbered module begins with that number. Files that were renamed are known by their endings.
bool belongsTo(const DumpedModule& module, const std::string& file) {
    const std::string stem = fs::path(module.stem).filename().string();
    const auto endsIn = [&](std::string_view ending) { return file == stem + std::string(ending); };
    return std::ranges::any_of(std::array{assignmentEnding, valuesEnding, rangesEnding, hloEnding}, endsIn) ||
           (stem.starts_with("module_") && file.starts_with(module.part.name + '.'));
}

// A module answers to its whole name, its number, and its function with or without "jit_".
bool answersTo(const std::string& name, std::string_view wanted) {
    xla::Scanner scanner(name);
    xla::Scanner typed(wanted);
    const auto number = scanner.skip("module_") ? scanner.number() : std::nullopt;
    if (number && typed.number() == number && typed.rest().empty()) return true;
    scanner.skip(".");
    return scanner.rest() == wanted || (scanner.skip("jit_") && scanner.rest() == wanted);
}

std::vector<ProgramPart> partsOf(std::span<const DumpedModule> modules) {
    std::vector<ProgramPart> parts;
    std::ranges::transform(modules, std::back_inserter(parts), &DumpedModule::part);
    return parts;
}

DumpedModule moduleNamed(const std::vector<DumpedModule>& modules, const std::string& wanted) {
    std::vector<DumpedModule> matches;
    for (const DumpedModule& module : modules) {
        if (module.part.name == wanted) return module;
        if (answersTo(module.part.name, wanted)) matches.push_back(module);
    }
    if (matches.empty()) reject("there is no module {}; choose {}", inQuotes(wanted), listParts(partsOf(modules)));
    if (matches.size() > 1)
        reject("{} was compiled more than once; choose {}", inQuotes(wanted), listParts(partsOf(matches)));
    return matches.front();
}

ImportedDocument moduleDocumentOf(const xla::Assignment& assignment, const xla::HloMetadata& metadata,
                                  std::string name) {
    if (!assignment.hasRanges)
        reject(
            "the live ranges are missing or cut off; newer versions of XLA write them to a file that ends in '{}', "
            "which must lie beside the buffer assignment",
            rangesEnding);
    ImportedDocument import = xla::documentOf(assignment, metadata);
    import.document.options.module = std::move(name);
    return import;
}

ImportedDocument readModule(const DumpedModule& module, const fs::path& opened, const ReadContext& context) {
    const std::array<DumpFile, 4> files{{{module.stem, assignmentEnding},
                                         {module.stem, rangesEnding},
                                         {module.stem, valuesEnding},
                                         {module.stem, hloEnding}}};
    xla::Assignment assignment;
    xla::HloMetadata metadata;
    for (const DumpFile& file : files) {
        if (&file != &files.back()) file.within([&] { xla::parseInto(assignment, file.text(), context); }, opened);
        metadata.add(file.text(), context);
    }
    if (!isXlaAssignment(files.front().text()))
        files.front().within([] { reject("it does not begin with 'BufferAssignment:'"); }, opened);
    ImportedDocument import = moduleDocumentOf(assignment, metadata, module.part.name);
    for (const DumpFile& file : files) file.requireUnchanged();
    return import;
}

}  // namespace

bool isXlaAssignment(std::string_view text) {
    return trimmed(text).starts_with("BufferAssignment:");
}

ImportedDocument readXlaAssignment(std::string_view text, const ReadContext& context) {
    xla::Assignment assignment;
    xla::parseInto(assignment, text, context);
    xla::HloMetadata metadata;
    metadata.add(text, context);
    return moduleDocumentOf(assignment, metadata, "unnamed");
}

std::optional<ImportedDocument> readXlaDump(const std::string& path, const ReadContext& context) {
    std::error_code error;
    const bool isFolder = fs::is_directory(path, error);
    const std::string file = fs::path(path).filename().string();
    if (!isFolder && (!fs::is_regular_file(path, error) || !(file.ends_with(hloEnding) || file.starts_with("module_"))))
        return std::nullopt;
    std::vector<DumpedModule> modules = modulesIn(isFolder ? fs::path(path) : fs::absolute(path).parent_path());
    auto chosen =
        std::ranges::find_if(modules, [&](const DumpedModule& each) { return isFolder || belongsTo(each, file); });
    if (chosen == modules.end()) return std::nullopt;

    for (DumpedModule& module : modules) {
        if (context.stop.stop_requested()) throw ReadError(cancelled().value());
        const auto bytes = FileBytes::open(module.stem + std::string(assignmentEnding));
        if (bytes) module.part.size = xla::totalOf(bytes->bytes());
    }
    if (isFolder)
        chosen = std::ranges::max_element(modules, {}, [](const DumpedModule& each) { return each.part.size; });
    const DumpedModule module = context.part ? moduleNamed(modules, *context.part) : *chosen;
    ImportedDocument import = readModule(module, path, context);
    import.document.name = module.part.name;
    import.document.parts = partsOf(modules);
    return import;
}

}  // namespace stowage
