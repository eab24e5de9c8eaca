#include "core/alloc/buddy/space.h"

#include <bit>

namespace stowage {
namespace {

std::uint64_t bits(Units value) {
    return static_cast<std::uint64_t>(value);
}

}  // namespace

Units BuddyConfig::unitsFor(Bytes size) const {
    return trim ? alignUp(size, unit()) >> logMin : segmentFor(size);
}

Units BuddyConfig::segmentFor(Bytes size) const {
    return static_cast<Units>(std::bit_ceil(bits(alignUp(size, unit()) >> logMin)));
}

Status validate(const BuddyConfig& config) {
    if (config.levels < BuddyConfig::leastLevels || config.levels > BuddyConfig::mostLevels)
        return fail("'levels' is {}, but must be from {} to {}", config.levels, BuddyConfig::leastLevels,
                    BuddyConfig::mostLevels);
    if (config.logMin < 0) return fail("'log_min' is {}, but must not be negative", config.logMin);
    if (config.logMin + config.levels - 1 >= 62)
        return fail("{} levels of 2^{} bytes reach the limit of 2^62 bytes", config.levels, config.logMin);
    return {};
}

BuddySpace::BuddySpace(const BuddyConfig& config, MomentLog* log)
    : Allocator(log), m_config(config), m_free(config.levels) {
    record({.kind = Moment::Kind::Grow, .length = config.units()});
    m_free.back().insert(0);
}

std::set<Units>& BuddySpace::freeOfLength(Units length) {
    return m_free[std::countr_zero(bits(length))];
}

std::optional<Place> BuddySpace::allocate(Bytes size, std::uint64_t /*stream*/) {
    Units count = m_config.unitsFor(size);
    auto level = static_cast<std::size_t>(std::bit_width(bits(count - 1)));
    while (level < m_free.size() && m_free[level].empty()) ++level;
    if (level >= m_free.size()) return std::nullopt;
    const Units start = m_free[level].extract(m_free[level].begin()).value();

    // The segment in hand is halved until it is what is still wanted. A left half that is not enough is taken whole.
    Units address = start;
    Units length = Units{1} << level;
    while (count < length) {
        record({.kind = Moment::Kind::Split, .address = address, .length = length, .part = length / 2});
        length /= 2;
        if (count <= length) {
            freeOfLength(length).insert(address + length);
            continue;
        }
        record({.kind = Moment::Kind::Take, .address = address, .length = length});
        address += length;
        count -= length;
    }
    record({.kind = Moment::Kind::Take, .address = address, .length = length});
    return Place{start};
}

void BuddySpace::release(const Place& place, Bytes size) {
    Units address = place.address;
    Units length = 0;
    for (Units rest = m_config.unitsFor(size); rest > 0; rest -= length) {
        address += length;
        length = static_cast<Units>(std::bit_floor(bits(rest)));
        record({.kind = Moment::Kind::Release, .address = address, .length = length});
        freeOfLength(length).insert(address);
    }
    // Each larger piece has the smaller ones inside its buddy, so all merging starts from the smallest.
    freeOfLength(length).erase(address);
    while (freeOfLength(length).erase(address ^ length) > 0) {
        address &= ~length;
        length *= 2;
        record({.kind = Moment::Kind::Merge, .address = address, .length = length, .part = length / 2});
    }
    freeOfLength(length).insert(address);
    if (length < m_config.units()) record({.kind = Moment::Kind::NoMerge, .address = address, .length = length});
}

}  // namespace stowage
