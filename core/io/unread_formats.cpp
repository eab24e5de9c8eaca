// The files that people are likely to try, but that hold no plan, model or trace that Stowage reads.
#include "core/io/reader.h"

namespace stowage {
namespace {

using namespace std::string_view_literals;

struct UnreadFormat {
    std::size_t offset = 0;
    std::string_view signature;  // The file has these bytes at `offset`.
    std::string_view marker;     // The file also has these bytes somewhere near its start or its end.
    std::string_view name;
    std::string_view remedy;
};

constexpr std::string_view recordRun =
    "record a run with torch.cuda.memory._dump_snapshot, or with torch.profiler's profile_memory=True and "
    "export_chrome_trace";
constexpr std::string_view exportOrRecord =
    "export the model with torch.onnx.export, or record a run with torch.cuda.memory._dump_snapshot";
constexpr std::string_view convertToTflite = "convert the model with tf.lite.TFLiteConverter, or export it as ONNX";
constexpr std::string_view openOriginal = "open the ONNX or TFLite model that it was made from";
constexpr std::string_view dumpWithXla = "open the folder that XLA_FLAGS=--xla_dump_to=FOLDER fills";
constexpr std::string_view saveAsCsv = "save the table as CSV";
constexpr std::string_view unpack = "unpack it first; Stowage unpacks only gzip";

constexpr std::string_view zipSignature = "PK\3\4";
constexpr std::string_view zeroByte = "\0"sv;  // As a marker, this keeps text from matching a signature of letters.

// The first row that matches counts.
// clang-format off
constexpr auto unreadFormats = std::to_array<UnreadFormat>({
    {0, zipSignature, "archive_format", "a program saved by torch.export (.pt2)", exportOrRecord},
    {0, zipSignature, "serialized_exported_program", "a program saved by torch.export (.pt2)", exportOrRecord},
    {0, zipSignature, "constants.pkl", "a TorchScript module", exportOrRecord},
    {0, zipSignature, "data.pkl", "a PyTorch checkpoint, written by torch.save", exportOrRecord},
    {0, zipSignature, "model.weights.", "a Keras model", convertToTflite},
    {0, zipSignature, "xl/workbook", "an Excel workbook", saveAsCsv},
    {0, zipSignature, "opendocument.spreadsheet", "an OpenDocument spreadsheet", saveAsCsv},
    {0, zipSignature, ".npy", "an archive of NumPy arrays (.npz)", exportOrRecord},
    {0, zipSignature, "", "a ZIP archive", unpack},
    {2, "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20", "", "a PyTorch checkpoint, written by torch.save", exportOrRecord},
    {8, "{", "\"data_offsets\"", "a safetensors file, which holds only weights", exportOrRecord},
    {0, "GGUF", zeroByte, "a GGUF file, which holds weights but no graph", "open an ONNX export of the model"},
    {0, "\x93NUMPY", "", "a NumPy array (.npy)", saveAsCsv},
    {0, "\x89HDF\r\n", "", "an HDF5 file, such as a Keras model", convertToTflite},
    {0, "\x08\x01\x12", "serve", "a TensorFlow SavedModel", convertToTflite},
    {0, "\n", "\x12\x0BPlaceholder", "a TensorFlow GraphDef", convertToTflite},
    {4, "FT01", zeroByte, "a file of ExecuTorch's weights (.ptd)", "open the .pte file that goes with it"},
    {0, "HloModule ", "", "the text of an XLA module, which has no buffers", dumpWithXla},
    {0, "HloLiveRange", "", "a list of XLA's live ranges, without the buffer assignment", dumpWithXla},
    {0, "Total bytes used: ", "", "a part of an XLA dump, without the buffer assignment", dumpWithXla},
    {0, "Memory Space: ", "cumulative_size", "a part of an XLA dump, without the buffer assignment", dumpWithXla},
    {4, "ORTM", zeroByte, "a model in ONNX Runtime's own format (.ort)", openOriginal},
    {0, "ftrt", zeroByte, "a TensorRT engine", openOriginal},
    {0, "<?xml", "<net ", "an OpenVINO model", openOriginal},
    {0, "NVIDIA Tegra Profiler Report", "", "an Nsight Systems report", recordRun},
    {0, "NVR\0"sv, "", "an Nsight Compute report", recordRun},
    {0, "SQLite format 3\0"sv, "", "an SQLite database, such as Nsight Systems exports", recordRun},
    {0, "[[", "]]", "a list of lists, like the memory timeline of export_memory_timeline, which has no blocks", recordRun},
    {0, "<", "Memory Timeline", "a picture of a memory timeline, with no blocks", recordRun},
    {0, "{", "\"ctrl_deps\":", "a PyTorch execution trace, which has no memory events", recordRun},
    {0, "{", "\"device_traces\":", "a memory snapshot that was converted to JSON", "open the pickle that torch.cuda.memory._dump_snapshot writes"},
    {0, "|=====", "memory summary", "the table of torch.cuda.memory_summary, which has only totals", recordRun},
    {0, "-----", "Self CPU", "the table of a profiler's key_averages, which has only totals", recordRun},
    {0, "version https://git-lfs", "", "a Git LFS pointer", "fetch the file itself with 'git lfs pull'"},
    {0, "<!DOCTYPE html", "", "a web page", "if it came from a download link, fetch the raw file instead"},
    {0, "\xD0\xCF\x11\xE0", "", "an old Office file, such as an Excel workbook (.xls)", saveAsCsv},
    {0, "PAR1", zeroByte, "a Parquet table", saveAsCsv},
    {0, "\x28\xB5\x2F\xFD", "", "compressed with Zstandard", unpack},
    {1, "7zXZ\0"sv, "", "compressed with xz", unpack},
    {4, "1AY&SY", "BZh", "compressed with bzip2", unpack},
    {0, "7z\xBC\xAF", "", "a 7-Zip archive", unpack},
    {257, "ustar", zeroByte, "a tar archive", unpack},
});
// clang-format on

const UnreadFormat* findUnreadFormat(std::string_view bytes) {
    // A ZIP archive lists its members at its end.
    const std::size_t window = std::min<std::size_t>(bytes.size(), 1 << 20);
    const std::string_view start = bytes.substr(0, window);
    const std::string_view end = bytes.substr(bytes.size() - window);
    const auto matches = [&](const UnreadFormat& format) {
        const std::string_view rest = start.substr(std::min(format.offset, window));
        const bool isSigned = rest.starts_with(format.signature) || trimmed(rest).starts_with(format.signature);
        return isSigned && (start.find(format.marker) != std::string_view::npos ||
                            end.find(format.marker) != std::string_view::npos);
    };
    const auto* format = std::ranges::find_if(unreadFormats, matches);
    return format == unreadFormats.end() ? nullptr : format;
}

}  // namespace

bool isUnreadFormat(std::string_view bytes) {
    return findUnreadFormat(bytes) != nullptr;
}

Import refuseUnreadFormat(std::string_view bytes, const ReadContext& /*context*/) {
    const UnreadFormat& format = *findUnreadFormat(bytes);
    reject("this is {}; {}", format.name, format.remedy);
}

}  // namespace stowage
