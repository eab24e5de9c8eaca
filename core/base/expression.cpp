#include "core/base/expression.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <algorithm>
#include <cctype>

namespace stowage {
namespace {

class Parser {
public:
    Parser(std::string_view text, std::function<Number(std::string_view)> valueOf)
        : m_rest(text), m_valueOf(std::move(valueOf)) {}

    std::optional<Number> parse() {
        const Number value = sum();
        return m_valid && trimmed(m_rest).empty() ? std::optional(value) : std::nullopt;
    }

private:
    bool take(std::string_view token) {
        m_rest = trimmed(m_rest);
        if (!m_valid || !m_rest.starts_with(token)) return false;
        m_rest.remove_prefix(token.size());
        return true;
    }

    Number sum() {
        Number value = product();
        while (true) {
            const bool adds = take("+");
            if (!adds && !take("-")) return value;
            value = adds ? value + product() : value - product();
        }
    }

    Number product() {
        Number value = power();
        while (true) {
            if (take("//")) {
                value = (value / power()).floor();
            } else if (take("/")) {
                value = value / power();
            } else if (take("*")) {
                value = value * power();
            } else if (take("%")) {
                value = value.modulo(power());
            } else {
                return value;
            }
        }
    }

    Number power() {
        constexpr int maxDepth = 64;
        if (++m_depth > maxDepth) m_valid = false;
        Number value = take("-") ? -power() : atom();
        if (take("**")) value = value.pow(power());
        --m_depth;
        return value;
    }

    Number atom() {
        if (take("(")) return expectClosingBracket(sum());
        const auto isPartOfWord = [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '_' || c == '.' || c == ':' || c > 127;
        };
        const std::string_view word(m_rest.begin(), std::ranges::find_if_not(m_rest, isPartOfWord));
        m_rest.remove_prefix(word.size());
        m_valid = m_valid && !word.empty();
        if (word.find_first_not_of("0123456789") == std::string_view::npos) return literal(word);
        return take("(") ? expectClosingBracket(call(lowerCased(word))) : m_valueOf(word);
    }

    static Number literal(std::string_view digits) {
        Number value = 0;
        for (const char digit : digits) value = value * 10 + (digit - '0');
        return value;
    }

    Number call(const std::string& function) {
        Number value = sum();
        if (function == "floor") return value.floor();
        if (function == "ceil" || function == "ceiling") return value.ceil();
        m_valid = m_valid && (function == "min" || function == "max" || function == "mod" || function == "floordiv");
        while (take(",")) {
            const Number other = sum();
            if (function == "min") value = std::min(value, other);
            if (function == "max") value = std::max(value, other);
            if (function == "mod") value = value.modulo(other);
            if (function == "floordiv") value = (value / other).floor();
        }
        return value;
    }

    Number expectClosingBracket(Number value) {
        m_valid = take(")");
        return value;
    }

    std::string_view m_rest;
    std::function<Number(std::string_view)> m_valueOf;
    int m_depth = 0;
    bool m_valid = true;
};

}  // namespace

Result<std::int64_t> evaluate(std::string_view expression, const NameLookup& lookup) {
    std::optional<std::string_view> missing;
    const auto valueOf = [&](std::string_view name) {
        const auto known = lookup(name);
        if (!known && !missing) missing = name;
        return known.value_or(1);
    };
    const auto value = Parser(expression, valueOf).parse();
    if (!value) return fail("{} is neither a whole number nor an expression", inQuotes(expression));
    if (missing) return fail("{} has no value", inQuotes(*missing));
    if (value->isNan() || value->abs() > std::int64_t{1} << 62)
        return fail("{} is beyond the limit of 2^62", inQuotes(expression));
    if (!value->toInteger()) return fail("{} is not a whole number", inQuotes(expression));
    return *value->toInteger();
}

std::optional<std::vector<std::string>> namesIn(std::string_view expression) {
    std::vector<std::string> names;
    const auto noteName = [&](std::string_view name) {
        names.emplace_back(name);
        return 1;
    };
    const auto value = Parser(expression, noteName).parse();
    return value ? std::optional(std::move(names)) : std::nullopt;
}

}  // namespace stowage
