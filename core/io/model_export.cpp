// Writes a plan into a copy of its TFLite model. The model is read again from its file, which may be a C array.
#include "core/io/c_array/model_array.h"
#include "core/io/encoding.h"
#include "core/io/file_bytes.h"
#include "core/io/gzip.h"
#include "core/io/reader.h"
#include "core/io/tflite/tflite_writer.h"

namespace stowage {
namespace {

// The model that a document was read from. For a C array there is also the source around it.
struct OriginalModel {
    std::string_view bytes;
    std::string_view source;
    const c::ModelArray* array = nullptr;
};

using ModelWriter = BuiltFile (*)(const OriginalModel&, const Solution&);

BuiltFile buildFromContent(std::string_view content, const Solution& solution, ModelWriter write) {
    std::string unpacked;
    if (isGzip(content)) content = unpacked = orReject(gunzip(content, {}));
    if (isTflite(content)) return write({.bytes = content}, solution);
    const DecodedText text = orReject(decodeText(content));
    const auto arrays = isCSource(text.utf8()) ? c::findModelArrays(text.utf8()) : std::vector<c::ModelArray>();
    if (arrays.empty())
        reject("the plan goes into a copy of the model, so the input must be the .tflite file itself, or its C array");
    return write({arrays.front().model, text.utf8(), &arrays.front()}, solution);
}

Result<BuiltFile> buildFromOriginal(const Solution& solution, ModelWriter write) {
    const Document& document = solution.problem().document;
    if (document.tfliteModels.size() > 1)
        return fail("a file holds one model, so export each by itself; the shared arena then has the largest head");
    const auto file = FileBytes::open(document.path);
    if (!document.path.empty() && !file) return fail(file.error().within(displayPath(document.path)));
    try {
        BuiltFile built = buildFromContent(file ? file->bytes() : "", solution, write);
        if (file) orReject(file->checkUnchanged());
        return built;
    } catch (const ReadError& thrown) {
        return fail(thrown.error());
    }
}

// Names the array as `xxd -i` would.
std::string symbolFor(const Document& document) {
    std::string symbol = document.name + "_tflite";
    std::ranges::replace_if(
        symbol, [](unsigned char letter) { return letter >= 0x80 || std::isalnum(letter) == 0; }, '_');
    return std::isdigit(static_cast<unsigned char>(symbol.front())) != 0 ? "model_" + symbol : symbol;
}

BuiltFile asFlatBuffer(const OriginalModel& original, const Solution& solution) {
    return tflite::withPlanInside(original.bytes, solution);
}

BuiltFile asCArray(const OriginalModel& original, const Solution& solution) {
    BuiltFile built = asFlatBuffer(original, solution);
    if (!original.array) {
        built.content = c::sourceFor(symbolFor(solution.problem().document), built.content);
        return built;
    }
    c::RewrittenSource rewritten = c::withModel(original.source, *original.array, built.content);
    if (!rewritten.statesLength)
        built.warnings.push_back(
            fmt::format("the model now takes {} and not {}; update its length if a header states it",
                        formatExactBytes(std::ssize(built.content)), formatExactBytes(std::ssize(original.bytes))));
    built.content = std::move(rewritten.text);
    return built;
}

}  // namespace

Result<BuiltFile> buildPlannedTflite(const Solution& solution) {
    return buildFromOriginal(solution, asFlatBuffer);
}

Result<BuiltFile> buildPlannedCArray(const Solution& solution) {
    return buildFromOriginal(solution, asCArray);
}

}  // namespace stowage
