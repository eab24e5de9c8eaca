#pragma once

#include "core/base/result.h"

#include <memory>

namespace stowage {

// The most text, or unpacked data, that is read.
inline constexpr std::size_t maxTextBytes = std::size_t{8} << 30;

// The content of a file. A regular file is mapped, so the parts that nobody looks at, such as weights, are never read.
class FileBytes {
public:
    // "-" is standard input.
    static Result<FileBytes> open(const std::string& path);

    std::string_view bytes() const { return m_bytes; }

    // Gives back the memory that the parts read so far take up. They are read again if they are needed.
    void shed() const;

private:
    FileBytes(std::shared_ptr<const void> owner, std::string_view bytes, bool mapped)
        : m_owner(std::move(owner)), m_bytes(bytes), m_mapped(mapped) {}
    static Result<FileBytes> fromDescriptor(int descriptor);

    std::shared_ptr<const void> m_owner;
    std::string_view m_bytes;
    bool m_mapped;
};

// What errno says, as the end of a sentence: "no such file or directory".
std::string lastSystemError();

}  // namespace stowage
