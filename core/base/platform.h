#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

// All that Stowage needs from the operating system beyond the standard library.
namespace stowage {

// Maps a whole file for reading, until the last copy of the pointer is gone. Returns null if it cannot be mapped.
std::shared_ptr<const std::string_view> mapFile(std::FILE* file);

// Reading a mapped page that is no longer in its file, as after another program has truncated it, would end the
// process. A program calls this once to read zeros there instead. The library does not, since signals belong to its
// host.
void surviveTruncatedFiles();
// Counts the pages that have been replaced by zeros.
std::uint64_t lostPageCount();

// Asks the allocator to use freed memory again instead of returning it to the system, which spares page faults on a
// large file. It suits a command, which soon ends, but not a window.
void tuneHeapForOneRun();

// Frees the memory that a mapped file occupies. Its pages are read again if they are needed.
void releaseMappedPages(std::string_view mapping);

// Returns a value that changes whenever the file is written to: its size and the time of its last change.
std::array<std::int64_t, 3> changeStampOf(std::FILE* file);

// These two set errno when they return false.
bool syncToDisk(std::FILE* file);
bool isWritable(const std::string& path);

bool isTerminal(std::FILE* stream);

}  // namespace stowage
