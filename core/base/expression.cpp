#include "core/base/expression.h"

#include "core/base/text.h"

#include <cmath>

namespace stowage {
namespace {

// Exact for every 64-bit integer, and able to hold the quotients inside floor and ceiling.
using Number = long double;

class Parser {
public:
    Parser(std::string_view text, std::function<Number(std::string_view)> valueOf)
        : m_rest(text), m_valueOf(std::move(valueOf)) {}

    std::optional<Number> parse() {
        const Number value = sum();
        return m_sound && trimmed(m_rest).empty() ? std::optional(value) : std::nullopt;
    }

private:
    bool take(std::string_view token) {
        m_rest = trimmed(m_rest);
        if (!m_sound || !m_rest.starts_with(token)) return false;
        m_rest.remove_prefix(token.size());
        return true;
    }

    static Number modulo(Number a, Number b) { return a - b * std::floor(a / b); }

    Number sum() {
        Number value = product();
        while (true) {
            const bool adds = take("+");
            if (!adds && !take("-")) return value;
            value += adds ? product() : -product();
        }
    }

    Number product() {
        Number value = power();
        while (true) {
            if (take("//")) {
                value = std::floor(value / power());
            } else if (take("/")) {
                value /= power();
            } else if (take("*")) {
                value *= power();
            } else if (take("%")) {
                value = modulo(value, power());
            } else {
                return value;
            }
        }
    }

    Number power() {
        constexpr int deepest = 64;
        if (++m_depth > deepest) m_sound = false;
        Number value = take("-") ? -power() : atom();
        if (take("**")) value = std::pow(value, power());
        --m_depth;
        return value;
    }

    Number atom() {
        if (take("(")) return closed(sum());
        const auto isPartOfWord = [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '_' || c == '.' || c == ':' || c > 127;
        };
        const std::string_view word(m_rest.begin(), std::ranges::find_if_not(m_rest, isPartOfWord));
        m_rest.remove_prefix(word.size());
        m_sound = m_sound && !word.empty();
        if (word.find_first_not_of("0123456789") == std::string_view::npos)
            return std::strtold(std::string(word).c_str(), nullptr);
        return take("(") ? closed(call(lowerCased(word))) : m_valueOf(word);
    }

    Number call(const std::string& function) {
        Number value = sum();
        if (function == "floor") return std::floor(value);
        if (function == "ceil" || function == "ceiling") return std::ceil(value);
        m_sound = m_sound && (function == "min" || function == "max" || function == "mod" || function == "floordiv");
        while (take(",")) {
            const Number other = sum();
            if (function == "min") value = std::min(value, other);
            if (function == "max") value = std::max(value, other);
            if (function == "mod") value = modulo(value, other);
            if (function == "floordiv") value = std::floor(value / other);
        }
        return value;
    }

    Number closed(Number value) {
        m_sound = take(")");
        return value;
    }

    std::string_view m_rest;
    std::function<Number(std::string_view)> m_valueOf;
    int m_depth = 0;
    bool m_sound = true;
};

}  // namespace

Result<std::int64_t> evaluate(std::string_view expression, const NameLookup& lookup) {
    std::optional<std::string_view> missing;
    const auto value = Parser(expression, [&](std::string_view name) {
                           const auto known = lookup(name);
                           if (!known && !missing) missing = name;
                           return static_cast<Number>(known.value_or(1));
                       }).parse();
    if (!value) return fail("{} is neither a whole number nor an expression", inQuotes(expression));
    if (missing) return fail("{} has no value", inQuotes(*missing));
    if (!std::isfinite(*value) || std::fabs(*value) > std::ldexp(Number{1}, 62))
        return fail("{} is beyond the limit of 2^62", inQuotes(expression));
    if (*value != std::floor(*value)) return fail("{} is not a whole number", inQuotes(expression));
    return static_cast<std::int64_t>(*value);
}

std::optional<std::vector<std::string>> namesIn(std::string_view expression) {
    std::vector<std::string> names;
    const auto value = Parser(expression, [&](std::string_view name) {
                           names.emplace_back(name);
                           return Number{1};
                       }).parse();
    return value ? std::optional(std::move(names)) : std::nullopt;
}

}  // namespace stowage
