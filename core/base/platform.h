#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

// All that Stowage needs from the operating system beyond the standard library.
namespace stowage {

// Maps a whole file for reading, until the last copy of the pointer is gone. Returns null if it cannot be mapped.
std::shared_ptr<const std::string_view> mapFile(std::FILE* file);

// Frees the memory that a mapped file occupies. Its pages are read again if they are needed.
void releaseMappedPages(std::string_view mapping);

// These two set errno when they return false.
bool syncToDisk(std::FILE* file);
bool isWritable(const std::string& path);

bool isTerminal(std::FILE* stream);

}  // namespace stowage
