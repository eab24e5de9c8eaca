#include "core/io/file_bytes.h"

#include "core/base/platform.h"
#include "core/base/text.h"

#include <array>
#include <cerrno>
#include <system_error>

namespace stowage {

Result<FileBytes> FileBytes::open(const std::string& path) {
    if (path == "-") return read(stdin);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!stream) return fail("cannot open it: {}", lastSystemError());
    return read(stream.get());
}

Result<FileBytes> FileBytes::read(std::FILE* stream) {
    FileBytes file;
    file.m_mapping = mapFile(stream);
    if (file.m_mapping) return file;
    std::array<char, 1 << 16> chunk{};
    while (std::feof(stream) == 0) {
        const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), stream);
        if (std::ferror(stream) != 0) return fail("cannot read it: {}", lastSystemError());
        if (file.m_copy.size() + count > maxTextBytes) return fail("it is beyond the limit of 8 GiB");
        file.m_copy.append(chunk.data(), count);
    }
    return file;
}

void FileBytes::releasePages() const {
    if (m_mapping) releaseMappedPages(*m_mapping);
}

std::string lastSystemError() {
    return lowerCased(std::generic_category().message(errno));
}

}  // namespace stowage
