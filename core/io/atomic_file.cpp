#include "core/io/atomic_file.h"

#include "core/base/text.h"
#include "core/io/file_bytes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace stowage {
namespace {

namespace fs = std::filesystem;

// Removed again unless it has been renamed.
class TemporaryFile {
public:
    explicit TemporaryFile(const fs::path& folder)
        : m_path(folder / fmt::format(".stowage-{:08x}.tmp", std::random_device()())),
          m_descriptor(::open(m_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {}
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() {
        if (m_descriptor < 0) return;
        ::close(m_descriptor);
        ::unlink(m_path.c_str());
    }

    const fs::path& path() const { return m_path; }
    int descriptor() const { return m_descriptor; }

private:
    fs::path m_path;
    int m_descriptor;
};

bool writeStream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream stream(path, std::ios::binary);
    if (stream) write(stream);
    if (stream) stream.close();
    return stream.good();
}

// Whether or not that file exists yet.
fs::path behindLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code noLink;
    for (int count = 0; count < mostLinks; ++count) {
        const fs::path next = fs::read_symlink(path, noLink);
        if (noLink) break;
        path = path.parent_path() / next;
    }
    return path;
}

}  // namespace

Status writeFileAtomically(const std::string& path, const std::function<void(std::ostream&)>& write) {
    const auto failed = [&] { return fail("{}: cannot write it: {}", printable(path), lastSystemError()); };
    struct stat existing{};
    const bool exists = ::stat(path.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) return writeStream(path, write) ? Status{} : failed();
    if (exists && ::access(path.c_str(), W_OK) != 0) return failed();

    const fs::path target = behindLinks(path);
    const TemporaryFile temporary(target.parent_path());
    if (temporary.descriptor() < 0 || !writeStream(temporary.path(), write)) return failed();
    if (exists) ::fchmod(temporary.descriptor(), existing.st_mode);  // Not every file system has modes.
    if (::fsync(temporary.descriptor()) != 0 || ::rename(temporary.path().c_str(), target.c_str()) != 0)
        return failed();
    return {};
}

Status checkNotInput(const std::string& input, const std::string& output) {
    if (!isSameFile(input == "-" ? "/dev/stdin" : input, output)) return {};
    return fail("{}: this is the input file; choose another name for the output", printable(output));
}

bool isSameFile(const std::string& a, const std::string& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

}  // namespace stowage
