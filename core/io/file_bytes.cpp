#include "core/io/file_bytes.h"

#include "core/base/platform.h"
#include "core/base/text.h"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace stowage {
namespace {

using OwnedFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t streamChunkBytes = 1 << 20;
constexpr std::uint64_t mostStreamBytesInMemory = 64 << 20;

// Returns the part of `buffer` that was filled.
Result<std::string_view> readChunk(std::FILE* stream, std::string& buffer) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stream);
    if (std::ferror(stream) != 0) return fail("cannot read it: {}", lastSystemError());
    return std::string_view(buffer).substr(0, count);
}

// A chunk of zeros becomes a hole, so that a source such as /dev/zero does not fill the disk.
bool appendSparsely(std::FILE* file, std::string_view chunk) {
    const bool isZeros = chunk.starts_with('\0') && chunk.starts_with(chunk.substr(1));
    if (isZeros)
        return std::fseek(file, static_cast<long>(chunk.size()) - 1, SEEK_CUR) == 0 && std::fputc(0, file) == 0;
    return std::fwrite(chunk.data(), 1, chunk.size(), file) == chunk.size();
}

}  // namespace

Status checkTextSize(std::uint64_t size) {
    if (size > maxTextBytes) return fail("it is beyond the limit of 8 GiB");
    return {};
}

Result<FileBytes> FileBytes::open(const std::string& path) {
    OwnedFile opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
    if (!opened && path != "-") return fail("cannot open it: {}", lastSystemError());
    std::FILE* stream = opened ? opened.get() : stdin;
    FileBytes file;
    const auto stamp = changeStampOf(stream);
    file.m_mapping = mapFile(stream);
    if (file.m_mapping) {
        file.m_hasChanged = [keptOpen = std::shared_ptr<std::FILE>(std::move(opened)), stream, stamp,
                             lost = lostPageCount()] {
            return lostPageCount() != lost || changeStampOf(stream) != stamp;
        };
        return file;
    }

    // A regular file comes this far if the process may not have that much address space.
    std::error_code isNotRegular;
    const std::uint64_t size = opened ? std::filesystem::file_size(path, isNotRegular) : 0;
    if (const Status allowed = checkTextSize(isNotRegular ? 0 : size); !allowed) return fail(allowed.error());
    try {
        return read(stream);
    } catch (const std::bad_alloc&) {
        return fail("there is not enough memory to read it");
    }
}

Result<FileBytes> FileBytes::read(std::FILE* stream) {
    FileBytes file;
    Status status = file.readUpTo(stream, mostStreamBytesInMemory);
    if (status && std::feof(stream) == 0) {
        const OwnedFile temporary(std::tmpfile(), std::fclose);
        status = temporary ? file.readThroughFile(stream, temporary.get()) : file.readUpTo(stream, UINT64_MAX);
    }
    if (!status) return fail(status.error());
    return file;
}

Status FileBytes::readUpTo(std::FILE* stream, std::uint64_t most) {
    std::string buffer(streamChunkBytes, '\0');
    while (m_copy.size() < most && std::feof(stream) == 0) {
        const auto chunk = readChunk(stream, buffer);
        if (!chunk) return fail(chunk.error());
        if (Status allowed = checkTextSize(m_copy.size() + chunk->size()); !allowed) return allowed;
        m_copy += *chunk;
    }
    return {};
}

// If the disk fills up, the rest is still counted, because a stream beyond the limit should be refused as that.
Status FileBytes::readThroughFile(std::FILE* stream, std::FILE* temporary) {
    std::string writeError;
    const auto noteOutcome = [&](bool succeeded) { writeError = succeeded ? "" : lastSystemError(); };
    std::uint64_t size = m_copy.size();
    noteOutcome(appendSparsely(temporary, std::exchange(m_copy, {})));
    for (std::string buffer(streamChunkBytes, '\0'); std::feof(stream) == 0;) {
        const auto chunk = readChunk(stream, buffer);
        if (!chunk) return fail(chunk.error());
        size += chunk->size();
        if (Status allowed = checkTextSize(size); !allowed) return allowed;
        if (writeError.empty()) noteOutcome(appendSparsely(temporary, *chunk));
    }
    if (writeError.empty()) noteOutcome(std::fflush(temporary) == 0);
    if (!writeError.empty()) return fail("cannot copy it to a temporary file: {}; give it as a file", writeError);
    m_mapping = mapFile(temporary);
    if (!m_mapping) return fail("there is not enough memory to read it");
    return {};
}

void FileBytes::releasePages() const {
    if (m_mapping) releaseMappedPages(*m_mapping);
}

std::string lastSystemError() {
    return lowerCased(std::generic_category().message(errno));
}

}  // namespace stowage
