// This file is written for POSIX. A port to another system replaces it.
#include "core/base/platform.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stowage {

std::shared_ptr<const std::string_view> mapFile(std::FILE* file) {
    struct stat status{};
    if (::fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= 0) return nullptr;
    const auto size = static_cast<std::size_t>(status.st_size);
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (address == MAP_FAILED) return nullptr;
    const auto unmap = [address](const std::string_view* bytes) {
        ::munmap(address, bytes->size());
        delete bytes;
    };
    return {new std::string_view(static_cast<const char*>(address), size), unmap};
}

void releaseMappedPages(std::string_view mapping) {
    ::madvise(const_cast<char*>(mapping.data()), mapping.size(), MADV_DONTNEED);
}

bool syncToDisk(std::FILE* file) {
    return ::fsync(fileno(file)) == 0;
}

bool isWritable(const std::string& path) {
    return ::access(path.c_str(), W_OK) == 0;
}

bool isTerminal(std::FILE* stream) {
    return ::isatty(fileno(stream)) != 0;
}

}  // namespace stowage
