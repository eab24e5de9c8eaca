#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>

namespace stowage {

// A number for computing shapes, where a double would lose the low bits of a 64-bit integer. It is an exact fraction
// of two such integers for as long as it can be, and otherwise a double. Dividing by zero gives infinity or NaN.
class Number {
public:
    constexpr Number() = default;
    template <std::integral Integer>
    constexpr Number(Integer integer) : m_numerator(static_cast<std::int64_t>(integer)) {
        if (integer > 0 && m_numerator < 0) *this = Number(static_cast<double>(integer));
    }
    constexpr Number(double real) {
        const bool fits = real > -0x1p63 && real < 0x1p63;
        m_numerator = fits ? static_cast<std::int64_t>(real) : 0;
        if (static_cast<double>(m_numerator) == real) return;
        m_denominator = 0;
        m_inexact = real;
    }

    bool isNan() const { return std::isnan(m_inexact); }
    double toDouble() const;
    // Returns nothing unless the number is whole and fits in 64 bits.
    std::optional<std::int64_t> toInteger() const;

    friend Number operator+(Number a, Number b);
    friend Number operator-(Number a, Number b);
    friend Number operator-(Number a) { return 0 - a; }
    friend Number operator*(Number a, Number b);
    friend Number operator/(Number a, Number b);
    friend std::partial_ordering operator<=>(Number a, Number b);
    friend bool operator==(Number a, Number b) { return std::is_eq(a <=> b); }

    Number abs() const { return *this < 0 ? -*this : *this; }
    Number trunc() const;
    Number floor() const;
    Number ceil() const;
    Number pow(Number exponent) const;
    // The remainder has the sign of this number, as in C; the modulo has that of the divisor, as in Python.
    Number remainder(Number divisor) const;
    Number modulo(Number divisor) const;

private:
    using Term = std::optional<std::int64_t>;  // Empty after an overflow.

    // Returns `approximation` if a term has overflowed or the denominator is 0, as it is when an operand was inexact.
    static Number fraction(Term numerator, Term denominator, double approximation);
    bool isExact() const { return m_denominator != 0; }

    std::int64_t m_numerator = 0;
    std::int64_t m_denominator = 1;  // It is positive and in lowest terms, or 0 if m_inexact holds the number.
    double m_inexact = 0;
};

}  // namespace stowage
