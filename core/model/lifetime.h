#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace stowage {

using Step = std::int64_t;
inline constexpr Step maxStep = Step{1} << 62;

// A range of steps. Both ends are inclusive; readers and writers convert where a format differs.
struct Lifetime {
    Step first = 0;
    Step last = 0;

    Step length() const { return last - first + 1; }
    bool contains(Step step) const { return first <= step && step <= last; }
    bool covers(Lifetime other) const { return first <= other.first && other.last <= last; }
    bool overlaps(Lifetime other) const { return first <= other.last && other.first <= last; }
    Lifetime joined(Lifetime other) const { return {std::min(first, other.first), std::max(last, other.last)}; }

    // Returns the intersection of two lifetimes, which must overlap.
    Lifetime within(Lifetime other) const { return {std::max(first, other.first), std::min(last, other.last)}; }

    bool operator==(const Lifetime&) const = default;
};

// "step 3", "steps 1–15".
inline std::string formatSteps(Lifetime life) {
    if (life.first == life.last) return "step " + std::to_string(life.first);
    return "steps " + std::to_string(life.first) + "–" + std::to_string(life.last);
}

}  // namespace stowage
