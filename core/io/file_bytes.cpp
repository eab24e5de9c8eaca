#include "core/io/file_bytes.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace stowage {

Result<FileBytes> FileBytes::open(const std::string& path) {
    if (path == "-") return fromDescriptor(STDIN_FILENO);
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail("cannot open it: {}", lastSystemError());
    auto file = fromDescriptor(descriptor);
    ::close(descriptor);
    return file;
}

Result<FileBytes> FileBytes::fromDescriptor(int descriptor) {
    struct stat status{};
    if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        const auto size = static_cast<std::size_t>(status.st_size);
        if (void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0); address != MAP_FAILED) {
            const std::shared_ptr<void> mapping(address, [size](void* mapped) { ::munmap(mapped, size); });
            return FileBytes(mapping, {static_cast<const char*>(address), size}, true);
        }
    }
    const auto content = std::make_shared<std::string>();
    std::array<char, 1 << 16> chunk{};
    while (const ssize_t count = ::read(descriptor, chunk.data(), chunk.size())) {
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return fail("cannot read it: {}", lastSystemError());
        if (content->size() + count > maxTextBytes) return fail("it is beyond the limit of 8 GiB");
        content->append(chunk.data(), count);
    }
    return FileBytes(content, *content, false);
}

void FileBytes::shed() const {
    if (m_mapped) ::madvise(const_cast<char*>(m_bytes.data()), m_bytes.size(), MADV_DONTNEED);
}

std::string lastSystemError() {
    return lowerCased(std::generic_category().message(errno));
}

}  // namespace stowage
