#pragma once

#include <cstdint>
#include <string>

namespace stowage {

// Byte counts are signed, so that differences need no care. Every size, offset and total in a valid document is below
// maxBytes, so adding two of them cannot overflow.
using Bytes = std::int64_t;
inline constexpr Bytes maxBytes = Bytes{1} << 62;

constexpr Bytes alignUp(Bytes value, Bytes alignment) {
    const bool powerOfTwo = (alignment & (alignment - 1)) == 0;
    return powerOfTwo ? (value + alignment - 1) & -alignment : (value + alignment - 1) / alignment * alignment;
}

// Rounds to about three figures, in powers of 1024: "512 B", "5.83 KiB", "72 KiB".
std::string formatBytes(Bytes bytes);

// "73,728 B".
std::string formatExactBytes(Bytes bytes);

// "72 KiB (73,728 B)", or "512 B" where the two agree.
std::string formatBytesInFull(Bytes bytes);

// Picks the shortest of the forms above that loses nothing: "72 KiB", "1.5 MiB", "5,968 B".
std::string formatBytesLosslessly(Bytes bytes);

// "+4 KiB", "−512 B", "±0 B".
std::string formatByteChange(Bytes change);

// "17%", "0.4%", "<0.1%".
std::string formatPercent(Bytes part, Bytes whole);

}  // namespace stowage
