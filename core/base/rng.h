#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace stowage {

// The SplitMix64 generator. Unlike the standard library's distributions, it gives the same numbers everywhere.
class Rng {
public:
    explicit Rng(std::uint64_t seed) : m_state(seed) {}

    std::uint64_t next() {
        m_state += 0x9e3779b97f4a7c15;
        std::uint64_t value = m_state;
        value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9;
        value = (value ^ (value >> 27U)) * 0x94d049bb133111eb;
        return value ^ (value >> 31U);
    }

    std::size_t below(std::size_t limit) { return next() % limit; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

    // A uniform number in [0, 1).
    double fraction() { return std::ldexp(static_cast<double>(next() >> 11U), -53); }

    std::int64_t fractionOf(std::int64_t whole) {
        return static_cast<std::int64_t>(fraction() * static_cast<double>(whole));
    }

    double logUniform(double least, double most) { return least * std::pow(most / least, fraction()); }

    // A roughly normal number, with a mean of 0 and a standard deviation of 1.
    double normal() {
        const double first = fraction();
        const double second = fraction();
        const double third = fraction();
        return 2 * (first + second + third - 1.5);
    }

private:
    std::uint64_t m_state;
};

}  // namespace stowage
