#include "core/io/atomic_file.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/io/file_bytes.h"

#include <filesystem>
#include <fstream>
#include <random>

namespace stowage {
namespace {

namespace fs = std::filesystem;

// A new file with a random name, which is removed again unless it has been renamed.
struct TemporaryFile {
    explicit TemporaryFile(const fs::path& folder)
        : path(folder / fmt::format(".stowage-{:08x}.tmp", std::random_device()())),
          stream(std::fopen(path.string().c_str(), "wbx")) {}
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() {
        if (!stream) return;
        std::fclose(stream);
        std::error_code alreadyRenamed;
        fs::remove(path, alreadyRenamed);
    }

    const fs::path path;
    std::FILE* const stream;  // Null if the file could not be created.
};

bool writeStream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream stream(path, std::ios::binary);
    if (stream) write(stream);
    if (stream) stream.close();
    return stream.good();
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path followLinks(fs::path path) {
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
    const auto failed = [&](const std::string& why) { return fail("{}: cannot write it: {}", printable(path), why); };
    std::error_code error;
    const fs::file_status existing = fs::status(path, error);
    const bool exists = fs::exists(existing);
    if (exists && !fs::is_regular_file(existing))
        return writeStream(path, write) ? Status{} : failed(lastSystemError());
    if (exists && !isWritable(path)) return failed(lastSystemError());

    const fs::path target = followLinks(path);
    const TemporaryFile temporary(target.parent_path());
    if (!temporary.stream || !writeStream(temporary.path, write)) return failed(lastSystemError());
    if (exists) fs::permissions(temporary.path, existing.permissions(), error);  // Not every file system has them.
    if (!syncToDisk(temporary.stream)) return failed(lastSystemError());
    fs::rename(temporary.path, target, error);
    return error ? failed(lowerCased(error.message())) : Status{};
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
