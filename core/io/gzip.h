#pragma once

#include "core/base/result.h"

#include <memory>
#include <stop_token>

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L names it.

namespace stowage {

bool isGzip(std::string_view bytes);

// Reads a file chunk by chunk, and unpacks it on the way if it is gzipped. The file's bytes must outlive the reader.
class ChunkReader {
public:
    explicit ChunkReader(std::string_view bytes);

    // The chunk is valid until the next call, and is empty at the end of the file.
    Result<std::string_view> next();

    // Counts the file's own bytes, not the unpacked ones.
    std::size_t consumed() const { return m_fileSize - m_unread.size(); }

private:
    std::string_view m_unread;
    std::size_t m_fileSize;
    std::shared_ptr<inflate_state> m_inflater;  // Null unless the file is gzipped.
    std::string m_buffer;
    std::uint64_t m_unpackedSize = 0;
    bool m_ended = false;
};

// Returns about the first megabyte, unpacked. Damage ends it early, and is left for the full read to report.
std::string startOfFile(std::string_view bytes);

// Refuses a file that unpacks beyond the limit, without keeping any of it. Damage is left for the full read to report.
Status checkUnpackedSize(std::string_view bytes, const std::stop_token& stop);

Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop);

}  // namespace stowage
