#pragma once

#include "core/base/result.h"

#include <memory>
#include <stop_token>

struct z_stream_s;

namespace stowage {

bool isGzip(std::string_view bytes);

// Reads a file chunk by chunk, and unpacks it on the way if it is gzipped. The file's bytes must outlive the reader.
// zlib's own gzread does the same, but cannot read from memory.
class ChunkReader {
public:
    explicit ChunkReader(std::string_view bytes, std::stop_token stop = {});

    // The chunk is valid until the next call, and is empty at the end of the file. A file that unpacks to more than
    // the limit is refused early, so that the caller does not first work through gigabytes of it.
    Result<std::string_view> next();

    // Counts the file's own bytes, not the unpacked ones.
    std::size_t consumed() const { return m_file.size() - m_unread.size(); }

private:
    bool isForecastLarge();
    bool passesTheLimit();

    std::string_view m_file;
    std::string_view m_unread;
    std::stop_token m_stop;
    std::shared_ptr<z_stream_s> m_zlib;  // Null unless the file is gzipped.
    std::string m_buffer;
    std::uint64_t m_unpackedSize = 0;
    bool m_ended = false;
    bool m_isMeasured = false;
    std::uint64_t m_unpackedAtForecast = 0;  // These two are the counts when the final size was last forecast.
    std::size_t m_consumedAtForecast = 0;
};

// Returns about the first megabyte, unpacked. Damage ends it early, and is left for the full read to report.
std::string startOfFile(std::string_view bytes);

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop);

}  // namespace stowage
