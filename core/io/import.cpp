#include "core/io/encoding.h"
#include "core/io/file_bytes.h"
#include "core/io/gzip.h"
#include "core/io/reader.h"

#include <filesystem>

namespace stowage {
namespace {

struct Format {
    std::string_view title;  // A format without a title is not listed among those that Stowage reads.
    std::array<std::string_view, 4> endings;
    bool isText = false;
    bool streams = false;  // The reader unpacks gzip itself, as it goes.
    bool (*recognises)(std::string_view) = nullptr;
    Import (*read)(std::string_view, const ReadContext&) = nullptr;
    // A format that spreads over several files has this too. It comes first, and returns nothing for other paths.
    std::optional<ImportedDocument> (*readFiles)(const std::string& path, const ReadContext&) = nullptr;
};

template <ImportedDocument (*read)(std::string_view, const ReadContext&)>
Import asImport(std::string_view bytes, const ReadContext& context) {
    return read(bytes, context);
}

// The formats are tried in this order. Those that are refused come early, because some begin like a pickle or like
// ONNX. Binary ones come before text, and CSV, which accepts most, comes last.
constexpr std::array formats{
    Format{.endings = {"html"}, .recognises = isSnapshotPage, .read = asImport<readSnapshotPage>},
    Format{.recognises = isUnreadFormat, .read = refuseUnreadFormat},
    Format{
        .title = "TFLite models", .endings = {"tflite", "lite"}, .recognises = isTflite, .read = asImport<readTflite>},
    Format{.title = "ExecuTorch programs",
           .endings = {"pte"},
           .recognises = isExecuTorch,
           .read = asImport<readExecuTorch>},
    Format{.title = "PyTorch memory snapshots",
           .endings = {"pickle", "pkl"},
           .recognises = isPickle,
           .read = asImport<readSnapshot>},
    Format{.title = "ONNX models", .endings = {"onnx"}, .recognises = isOnnx, .read = asImport<readOnnx>},
    Format{.title = "profiler traces",
           .isText = true,
           .streams = true,
           .recognises = isProfilerTrace,
           .read = asImport<readProfilerTrace>},
    Format{.title = "its own JSON", .endings = {"json"}, .isText = true, .recognises = isJson, .read = readJson},
    Format{.title = "XLA's buffer assignments",
           .isText = true,
           .recognises = isXlaAssignment,
           .read = asImport<readXlaAssignment>,
           .readFiles = readXlaDump},
    Format{.title = "C arrays of TFLite models",
           .endings = {"cc", "cpp", "c", "h"},
           .isText = true,
           .recognises = isCSource,
           .read = asImport<readCSource>},
    Format{.title = "CSV",
           .endings = {"csv", "tsv", "txt"},
           .isText = true,
           .recognises = isCsv,
           .read = asImport<readCsv>},
};

void warnOfSimilarPools(ImportedDocument& import) {
    const Document& document = import.document;
    std::map<std::string, PoolId> byLetters;
    for (const PoolId pool : document.pools.ids()) {
        std::string letters = lowerCased(document.pools[pool]);
        std::erase_if(letters, [](unsigned char letter) {
            return letter < 0x80 && (std::ispunct(letter) || std::isspace(letter));
        });
        const auto [similar, isNew] = byLetters.emplace(letters, pool);
        // The default pool is there even if nothing uses it.
        if (isNew || (similar->second == defaultPool &&
                      !document.tensors.any([](const Tensor& tensor) { return tensor.pool == defaultPool; }))) {
            similar->second = pool;
            continue;
        }
        import.warnings.push_back(fmt::format("{} and {} are taken as two pools",
                                              inQuotes(document.pools[similar->second]),
                                              inQuotes(document.pools[pool])));
    }
}

void addWarning(Import& import, const std::string& warning) {
    if (auto* document = std::get_if<ImportedDocument>(&import)) document->warnings.push_back(warning);
    if (auto* script = std::get_if<ImportedScript>(&import)) script->warnings.push_back(warning);
}

Import readAnyFormat(std::string_view bytes, const ReadContext& context) {
    const std::string start = startOfFile(bytes);
    for (const Format& format : formats) {
        if (format.streams && format.recognises(start)) return format.read(bytes, context);
    }

    std::string unpacked;
    if (isGzip(bytes)) bytes = unpacked = orReject(gunzip(bytes, context.stop));

    std::optional<DecodedText> text;
    std::vector<std::string> titles;
    for (const Format& format : formats) {
        if (format.isText && !text) {
            text = orReject(decodeText(bytes));
            if (trimmed(text->utf8()).empty()) reject("the file is empty");
        }
        const std::string_view content = format.isText ? text->utf8() : bytes;
        if (format.recognises(content)) {
            Import import = format.read(content, context);
            if (text && text->assumedWindows1252)
                addWarning(import, "the text is not UTF-8, so it was read as Windows-1252");
            return import;
        }
        if (!format.title.empty()) titles.emplace_back(format.title);
    }
    reject("the format is not recognised: Stowage reads {}", listed(titles));
}

std::string stemOf(const std::string& name) {
    const std::filesystem::path path(name);
    std::filesystem::path stem = (path.extension() == ".gz" ? path.stem() : path).stem();
    while (stem.extension() == ".trace" || stem.extension() == ".pt") stem = stem.stem();  // As profilers name files.
    return printable(stem.string());
}

// Turns what a reader throws into a value, and names what it returns.
Result<Import> runReader(const std::string& name, const std::function<Import()>& read) {
    const std::string place = printable(name);
    try {
        Import import = read();
        if (auto* imported = std::get_if<ImportedDocument>(&import)) {
            warnOfSimilarPools(*imported);
            imported->displayName = place;
            if (imported->document.name.empty()) imported->document.name = stemOf(name);
        }
        if (auto* lesson = std::get_if<Lesson>(&import); lesson && lesson->title.empty()) lesson->title = stemOf(name);
        return import;
    } catch (const ReadError& thrown) {
        return fail(thrown.error().within(place));
    } catch (const std::bad_alloc&) {
        return fail("{}: there is not enough memory to read it", place);
    }
}

Import readPath(const std::string& path, const ReadContext& context) {
    for (const Format& format : formats) {
        if (!format.readFiles) continue;
        if (auto import = format.readFiles(path, context)) return std::move(*import);
    }
    const FileBytes file = orReject(FileBytes::open(path));
    // A reader that reports progress passes through the file once, so the pages that it has read can be released.
    const auto onProgress = [&, releasedAt = 0.0](double fraction) mutable {
        if (fraction > releasedAt + 0.02) {
            releasedAt = fraction;
            file.releasePages();
        }
        if (context.onProgress) context.onProgress(fraction);
    };
    try {
        Import import = readAnyFormat(file.bytes(), {context.stop, onProgress, context.part});
        orReject(file.checkUnchanged());
        return import;
    } catch (const ReadError&) {
        orReject(file.checkUnchanged());  // A change to the file explains any other error.
        throw;
    }
}

}  // namespace

Result<Import> readBytes(std::string_view bytes, const std::string& name, const ReadContext& context) {
    return runReader(name, [&] { return readAnyFormat(bytes, context); });
}

Result<Import> readFile(const std::string& path, const ReadContext& context) {
    auto import = runReader(displayPath(path), [&] { return readPath(path, context); });
    auto* imported = import ? std::get_if<ImportedDocument>(&*import) : nullptr;
    if (imported && path != "-") imported->document.path = std::filesystem::absolute(path).string();
    return import;
}

Result<ImportedDocument> requireDocument(Result<Import> import, const std::string& place) {
    if (!import) return fail(import.error());
    if (std::holds_alternative<ImportedScript>(*import))
        return fail("{}: this is a script of requests; run it with 'stowage allocate'", place);
    if (std::holds_alternative<Lesson>(*import)) return fail("{}: this is a lesson; open it with stowage-gui", place);
    return std::get<ImportedDocument>(std::move(*import));
}

Result<ImportedDocument> readDocumentFile(const std::string& path, const ReadContext& context) {
    return requireDocument(readFile(path, context), displayPath(path));
}

Result<ImportedDocument> readDocumentBytes(std::string_view bytes, const std::string& name,
                                           const ReadContext& context) {
    return requireDocument(readBytes(bytes, name, context), printable(name));
}

std::string displayPath(const std::string& path) {
    return path == "-" ? "standard input" : printable(path);
}

std::vector<std::string_view> readableEndings() {
    std::vector<std::string_view> endings;
    for (const Format& format : formats) endings.insert(endings.end(), format.endings.begin(), format.endings.end());
    std::erase(endings, "");
    endings.emplace_back("gz");
    return endings;
}

}  // namespace stowage
