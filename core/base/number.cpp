#include "core/base/number.h"

#include "core/base/checked.h"

#include <numeric>

namespace stowage {

Number Number::fraction(Term numerator, Term denominator, double approximation) {
    if (!numerator || !denominator || denominator == 0) return approximation;
    if (denominator < 0)
        return fraction(checkedSubtract(0, *numerator), checkedSubtract(0, *denominator), approximation);
    const auto common = static_cast<std::int64_t>(std::gcd(magnitude(*numerator), magnitude(*denominator)));
    Number number(*numerator / common);
    number.m_denominator = *denominator / common;
    return number;
}

double Number::toDouble() const {
    return isExact() ? static_cast<double>(m_numerator) / static_cast<double>(m_denominator) : m_inexact;
}

std::optional<std::int64_t> Number::toInteger() const {
    return m_denominator == 1 ? std::optional(m_numerator) : std::nullopt;
}

Number operator+(Number a, Number b) {
    const auto left = checkedMultiply(a.m_numerator, b.m_denominator);
    const auto right = checkedMultiply(b.m_numerator, a.m_denominator);
    const auto sum = left && right ? checkedAdd(*left, *right) : std::nullopt;
    return Number::fraction(sum, checkedMultiply(a.m_denominator, b.m_denominator), a.toDouble() + b.toDouble());
}

Number operator-(Number a, Number b) {
    const auto left = checkedMultiply(a.m_numerator, b.m_denominator);
    const auto right = checkedMultiply(b.m_numerator, a.m_denominator);
    const auto difference = left && right ? checkedSubtract(*left, *right) : std::nullopt;
    return Number::fraction(difference, checkedMultiply(a.m_denominator, b.m_denominator), a.toDouble() - b.toDouble());
}

Number operator*(Number a, Number b) {
    return Number::fraction(checkedMultiply(a.m_numerator, b.m_numerator),
                            checkedMultiply(a.m_denominator, b.m_denominator), a.toDouble() * b.toDouble());
}

Number operator/(Number a, Number b) {
    const double approximation = a.toDouble() / b.toDouble();
    if (!b.isExact()) return approximation;
    return Number::fraction(checkedMultiply(a.m_numerator, b.m_denominator),
                            checkedMultiply(a.m_denominator, b.m_numerator), approximation);
}

std::partial_ordering operator<=>(Number a, Number b) {
    const auto left = checkedMultiply(a.m_numerator, b.m_denominator);
    const auto right = checkedMultiply(b.m_numerator, a.m_denominator);
    if (a.isExact() && b.isExact() && left && right) return *left <=> *right;
    return a.toDouble() <=> b.toDouble();
}

Number Number::trunc() const {
    return isExact() ? Number(m_numerator / m_denominator) : Number(std::trunc(m_inexact));
}

Number Number::floor() const {
    return *this < 0 && *this != trunc() ? trunc() - 1 : trunc();
}

Number Number::ceil() const {
    return *this > 0 && *this != trunc() ? trunc() + 1 : trunc();
}

Number Number::pow(Number exponent) const {
    constexpr std::uint64_t mostExactFactors = 63;
    const auto count = exponent.toInteger();
    if (!isExact() || !count || magnitude(*count) > mostExactFactors) return std::pow(toDouble(), exponent.toDouble());
    Number power = 1;
    for (std::uint64_t done = 0; done < magnitude(*count); ++done) power = power * *this;
    return *count < 0 ? 1 / power : power;
}

Number Number::remainder(Number divisor) const {
    if (!isExact() || !divisor.isExact()) return std::fmod(toDouble(), divisor.toDouble());
    return *this - divisor * (*this / divisor).trunc();
}

Number Number::modulo(Number divisor) const {
    const Number rest = remainder(divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

}  // namespace stowage
