#pragma once

#include "core/io/import.h"

#include <stdexcept>

// What the readers have in common. Inside a reader, bad input is thrown; readBytes turns it back into a value.
namespace stowage {

class ReadError : public std::runtime_error {
public:
    explicit ReadError(const Error& error) : std::runtime_error(error.message), m_cancelled(error.cancelled) {}
    Error error() const { return {what(), m_cancelled}; }

private:
    bool m_cancelled;
};

template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
    throw ReadError(fail(format, std::forward<Args>(args)...).value());
}

template <class T>
T orReject(Result<T> result) {
    if (!result) throw ReadError(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Runs `read`. If it rejects its input, `place()` is put in front of the message. `place` is called only then.
template <class Place, class Read>
decltype(auto) atPlace(const Place& place, const Read& read) {
    try {
        return read();
    } catch (const ReadError& thrown) {
        throw ReadError(thrown.error().within(place()));
    }
}

// A reader calls tick for each record. Now and then that reports progress, and throws if the read has been cancelled.
class ReadProgress {
public:
    // `total` is the amount of work in this stage, which takes the overall progress from `from` to `to`.
    ReadProgress(const ReadContext& context, std::size_t total, double from = 0, double to = 1)
        : m_context(context), m_from(from), m_rate((to - from) / static_cast<double>(total)) {}
    void tick(std::size_t done);
    const std::stop_token& stopToken() const { return m_context.stop; }

private:
    const ReadContext& m_context;
    double m_from;
    double m_rate;
    std::uint32_t m_ticks = 0;
};

// These functions reject a file that has too many tensors, ops or pools.
TensorId addTensor(Document& document, Tensor tensor);
OpId addOp(Document& document, Op op);
PoolId addPool(Document& document, std::string_view name);

// Makes a tensor a view of `base` and keeps it where it is recorded, as the `shares` of an exported plan means.
void shareWith(Document& document, TensorId tensor, TensorId base);

// Checks the number of a recorded arena.
std::uint32_t arenaNumber(std::int64_t number);

// Each format has a function that recognises it and one that reads it. Text formats are given UTF-8 without a
// byte-order mark.
bool isTflite(std::string_view bytes);
ImportedDocument readTflite(std::string_view bytes, const ReadContext& context);
bool isExecuTorch(std::string_view bytes);
ImportedDocument readExecuTorch(std::string_view bytes, const ReadContext& context);
bool isOnnx(std::string_view bytes);
ImportedDocument readOnnx(std::string_view bytes, const ReadContext& context);
bool isPickle(std::string_view bytes);
ImportedDocument readSnapshot(std::string_view bytes, const ReadContext& context);
bool isSnapshotPage(std::string_view bytes);
ImportedDocument readSnapshotPage(std::string_view bytes, const ReadContext& context);

// These two know the formats that Stowage does not read. The refusal names the format, and what to open instead.
bool isUnreadFormat(std::string_view bytes);
[[noreturn]] Import refuseUnreadFormat(std::string_view bytes, const ReadContext& context);

// isProfilerTrace is given the start of the text, and readProfilerTrace the file as it is, gzipped or not.
bool isProfilerTrace(std::string_view start);
ImportedDocument readProfilerTrace(std::string_view bytes, const ReadContext& context);

bool isJson(std::string_view text);
Import readJson(std::string_view text, const ReadContext& context);
bool isCSource(std::string_view text);
ImportedDocument readCSource(std::string_view text, const ReadContext& context);

bool isXlaAssignment(std::string_view text);
ImportedDocument readXlaAssignment(std::string_view text, const ReadContext& context);
// Reads a module from all its files. Returns nothing unless the path is a folder of XLA's, or one of those files.
std::optional<ImportedDocument> readXlaDump(const std::string& path, const ReadContext& context);

bool isCsv(std::string_view text);
ImportedDocument readCsv(std::string_view text, const ReadContext& context);

}  // namespace stowage
