// This file is written for POSIX. A port to another system replaces it.
#include "core/base/platform.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace stowage {
namespace {

std::atomic<std::uint64_t> lostPages;

void replaceLostPage(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    const auto pageSize = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
    char* page = static_cast<char*>(fault->si_addr) - reinterpret_cast<std::uintptr_t>(fault->si_addr) % pageSize;
    ++lostPages;
    const bool isReplaced =
        fault->si_code == BUS_ADRERR &&
        ::mmap(page, pageSize, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
    if (isReplaced) return;
    std::signal(SIGBUS, SIG_DFL);
    std::raise(SIGBUS);
}

}  // namespace

void surviveTruncatedFiles() {
    struct sigaction action{};
    action.sa_sigaction = replaceLostPage;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGBUS, &action, nullptr);
}

std::uint64_t lostPageCount() {
    return lostPages;
}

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

void tuneHeapForOneRun() {
#ifdef __GLIBC__
    // Where address space is scarce, the heap must not keep any from mapped files and from the stacks of threads.
    constexpr rlim_t ampleBytes = rlim_t{8} << 30;
    rlimit addressSpace{};
    if (::getrlimit(RLIMIT_AS, &addressSpace) != 0 || addressSpace.rlim_cur < ampleBytes) return;
    ::mallopt(M_MMAP_MAX, 0);
    ::mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

void releaseMappedPages(std::string_view mapping) {
    ::madvise(const_cast<char*>(mapping.data()), mapping.size(), MADV_DONTNEED);
}

std::array<std::int64_t, 3> changeStampOf(std::FILE* file) {
    struct stat status{};
    ::fstat(fileno(file), &status);
    return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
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
