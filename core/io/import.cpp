#include "core/io/encoding.h"
#include "core/io/file_bytes.h"
#include "core/io/reader.h"
#include "core/model/sizing.h"

#include <filesystem>

namespace stowage {
namespace {

struct Format {
    std::string_view title;
    std::array<std::string_view, 3> endings;
    bool isText = false;
    bool streams = false;  // It unpacks the file itself, as it goes.
    bool (*recognises)(std::string_view) = nullptr;
    Import (*read)(std::string_view, const ReadContext&) = nullptr;
};

// Tried in this order, so binary formats come before text, and the least particular comes last.
constexpr std::array formats{
    Format{.title = "TFLite models", .endings = {"tflite", "lite"}, .recognises = isTflite, .read = readTflite},
    Format{.title = "PyTorch memory snapshots",
           .endings = {"pickle", "pkl"},
           .recognises = isPickle,
           .read = readSnapshot},
    Format{.title = "ONNX models", .endings = {"onnx"}, .recognises = isOnnx, .read = readOnnx},
    Format{.title = "profiler traces",
           .isText = true,
           .streams = true,
           .recognises = isProfilerTrace,
           .read = readProfilerTrace},
    Format{.title = "its own JSON", .endings = {"json"}, .isText = true, .recognises = isJson, .read = readJson},
    Format{.title = "CSV", .endings = {"csv", "tsv", "txt"}, .isText = true, .recognises = isCsv, .read = readCsv},
};

void warnOfLikePools(Import& import) {
    const Document& document = import.document;
    std::map<std::string, PoolId> byLetters;
    for (const PoolId pool : document.pools.ids()) {
        std::string letters = lowerCased(document.pools[pool]);
        std::erase_if(letters, [](unsigned char letter) { return std::ispunct(letter) || std::isspace(letter); });
        const auto [like, isNew] = byLetters.emplace(letters, pool);
        // The default pool is there even if nothing uses it.
        if (isNew || (like->second == defaultPool &&
                      !document.tensors.any([](const Tensor& tensor) { return tensor.pool == defaultPool; }))) {
            like->second = pool;
            continue;
        }
        import.warnings.push_back(fmt::format("{} and {} are taken as two pools",
                                              inQuotes(document.pools[like->second]), inQuotes(document.pools[pool])));
    }
}

Import readAnyFormat(std::string_view bytes, const ReadContext& context) {
    const std::string start = startOf(bytes);
    for (const Format& format : formats) {
        if (format.streams && format.recognises(start)) return format.read(bytes, context);
    }

    std::string unpacked;
    if (isGzip(bytes)) bytes = unpacked = orReject(gunzip(bytes, context.stop));
    if (bytes.starts_with("PK\3\4"))
        reject(
            "this is a ZIP archive, such as a workbook or a checkpoint; save a sheet as CSV, or export a model as "
            "ONNX");

    std::optional<Text> text;
    std::vector<std::string> titles;
    for (const Format& format : formats) {
        if (format.isText && !text) {
            text = orReject(Text::decode(bytes));
            if (trimmed(text->utf8()).empty()) reject("the file is empty");
        }
        const std::string_view content = format.isText ? text->utf8() : bytes;
        if (format.recognises(content)) {
            Import import = format.read(content, context);
            if (text && text->wasGuessed())
                import.warnings.emplace_back("the text is not UTF-8, so it was read as Windows-1252");
            return import;
        }
        titles.emplace_back(format.title);
    }
    reject("the format is not recognised: Stowage reads {}", listed(titles));
}

std::string stemOf(const std::string& name) {
    const std::filesystem::path path(name);
    std::filesystem::path stem = (path.extension() == ".gz" ? path.stem() : path).stem();
    while (stem.extension() == ".trace" || stem.extension() == ".pt") stem = stem.stem();  // As profilers name files.
    return printable(stem.string());
}

}  // namespace

Result<Import> readBytes(std::string_view bytes, const std::string& name, const ReadContext& context) {
    const std::string place = printable(name);
    try {
        Import import = readAnyFormat(bytes, context);
        warnOfLikePools(import);
        if (import.document.name.empty()) import.document.name = stemOf(name);
        return import;
    } catch (const ReadError& thrown) {
        return fail(thrown.error().within(place));
    } catch (const std::bad_alloc&) {
        return fail("{}: there is not enough memory to read it", place);
    }
}

Result<Import> readFile(const std::string& path, const ReadContext& context) {
    const auto file = FileBytes::open(path);
    if (!file) return fail(file.error().within(displayPath(path)));
    // A reader that reports progress passes through the file once, so what lies behind it need not stay in memory.
    const auto onProgress = [&, shedAt = 0.0](double share) mutable {
        if (share > shedAt + 0.02) {
            shedAt = share;
            file->shed();
        }
        if (context.onProgress) context.onProgress(share);
    };
    auto import = readBytes(file->bytes(), displayPath(path), {context.stop, onProgress});
    if (import && path != "-") import->document.path = std::filesystem::absolute(path);
    return import;
}

Status applyOverrides(Import& import, const Options& overrides) {
    Options& options = import.document.options;
    if (import.isPlan && overrides.io && overrides.io != options.ioInForce())
        return fail("this plan was made with --io {}; for another mode, plan the model or document that it came from",
                    ioModeWords[options.ioInForce()]);
    if (import.isPlan && overrides.reuse && overrides.reuse != options.reuseInForce())
        return fail(
            "this plan was made with --reuse {}; for another level, plan the model or document that it came from",
            reuseLevelWords[options.reuseInForce()]);
    if (!import.document.sizeInference && import.document.dimensions.empty() && overrides.dims.empty() &&
        overrides.sizes.empty()) {
        options = overridden(options, overrides);
        return {};
    }
    return resizingFor(import.document, overridden(options, overrides)).map([&](Resizing resizing) {
        applyEdit(import.document, std::move(resizing.edit));
        std::ranges::move(resizing.warnings, std::back_inserter(import.warnings));
    });
}

Status checkPlannable(const Import& import) {
    if (import.script) return fail("this is a buddy script; run it with 'stowage buddy'");
    return import.lesson ? fail("this is a lesson; open it with stowage-gui") : Status{};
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
