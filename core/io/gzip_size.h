#pragma once

#include <cstdint>
#include <stop_token>
#include <string_view>

namespace stowage {

// Says whether a gzip file unpacks to more than `limit` bytes, by adding up the lengths of its matches without copying
// them. zlib has no such mode, and takes half a minute over 8 GiB. Damage or a stop request ends the count with "no".
bool unpacksBeyond(std::string_view file, std::uint64_t limit, const std::stop_token& stop);

}  // namespace stowage
