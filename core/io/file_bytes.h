#pragma once

#include "core/base/result.h"

#include <cstdio>
#include <functional>
#include <memory>

namespace stowage {

// The limit on text and on unpacked data.
inline constexpr std::uint64_t maxTextBytes = std::uint64_t{8} << 30;
Status checkTextSize(std::uint64_t size);

// The content of a file. A regular file is mapped, so the parts that nobody looks at, such as weights, are never read.
// A long stream is mapped too, after it has been copied to a temporary file.
class FileBytes {
public:
    // The path "-" means standard input.
    static Result<FileBytes> open(const std::string& path);

    std::string_view bytes() const { return m_mapping ? *m_mapping : m_copy; }

    // Fails if another program has written to a mapped file since it was opened, so that what was read is not sound.
    Status checkUnchanged() const {
        return m_hasChanged && m_hasChanged() ? fail("it changed while it was being read; open it again") : Status{};
    }

    // Frees the memory taken by the parts read so far. They are read again if they are needed.
    void releasePages() const;

private:
    static Result<FileBytes> read(std::FILE* stream);
    Status readUpTo(std::FILE* stream, std::uint64_t most);
    Status readThroughFile(std::FILE* stream, std::FILE* temporary);

    std::shared_ptr<const std::string_view> m_mapping;
    std::function<bool()> m_hasChanged;
    std::string m_copy;  // Holds a short stream, such as most pipes.
};

// Returns what errno says, as the end of a sentence: "no such file or directory".
std::string lastSystemError();

}  // namespace stowage
