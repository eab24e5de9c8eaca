#include "core/model/options.h"

#include "core/base/typed_number.h"
#include "core/model/shape.h"

#include <fmt/ranges.h>

namespace stowage {
namespace {

Status parsePoolSize(std::string_view text, PoolSizes& sizes) {
    const std::size_t equals = text.rfind('=');
    const bool namesPool = equals != std::string_view::npos;
    const auto size = parseSize(namesPool ? text.substr(equals + 1) : text);
    if (!size) return fail(size.error());
    sizes[namesPool ? std::string(trimmed(text.substr(0, equals))) : allPools] = *size;
    return {};
}

}  // namespace

Options withDefaults(Options options) {
    options.alignment = options.alignmentInForce();
    options.reuse = options.reuseInForce();
    options.io = options.ioInForce();
    return options;
}

Status parsePoolSizes(std::string_view text, PoolSizes& sizes) {
    for (std::size_t end = text.find(';'); end != std::string_view::npos; end = text.find(';')) {
        if (Status parsed = parsePoolSize(text.substr(0, end), sizes); !parsed) return parsed;
        text.remove_prefix(end + 1);
        if (trimmed(text).empty()) return {};
    }
    return parsePoolSize(text, sizes);
}

Result<Lifetime> parseStepRange(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return fail("{} is not a range of steps such as 100:250", inQuotes(text));
    const auto endOr = [](std::string_view end, Step open) {
        return trimmed(end).empty() ? open : parseWholeNumber(end);
    };
    const auto first = endOr(text.substr(0, colon), 0);
    const auto last = endOr(text.substr(colon + 1), maxStep);
    if (!first || !last) return fail((first ? last : first).error());
    if (*first < 0 || *last < *first) return fail("{} holds no steps", inQuotes(text));
    return Lifetime{*first, *last};
}

Result<GivenSize> parseGivenSize(std::string_view text) {
    text = trimmed(text);
    const std::size_t bracket = text.find('[');
    if (bracket == std::string_view::npos || !text.ends_with(']')) {
        const auto bytes = parseSize(text);
        if (!bytes) return fail("{}; a shape is written as [1, 100]", bytes.error().message);
        return GivenSize{.bytes = *bytes};
    }
    const std::string_view dtype = trimmed(text.substr(0, bracket));
    if (!dtype.empty() && !bitsOf(dtype)) return fail("{} is not a type such as float32 or int8", inQuotes(dtype));
    TensorShape shape;
    for (std::string_view rest = trimmed(text.substr(bracket + 1, text.size() - bracket - 2)); !rest.empty();) {
        const std::size_t comma = std::min(rest.find(','), rest.size());
        const auto length = parseWholeNumber(rest.substr(0, comma));
        if (!length || *length < 0) return fail("{} is not a shape such as [1, 100]", inQuotes(text));
        shape.push_back(*length);
        rest.remove_prefix(std::min(comma + 1, rest.size()));
    }
    return GivenSize{.shape = std::move(shape), .dtype = std::string(dtype)};
}

std::string formatGivenSize(const GivenSize& size) {
    if (!size.shape) return fmt::format("{} B", size.bytes.value_or(0));
    return fmt::format("{}[{}]", size.dtype, fmt::join(*size.shape, ", "));
}

}  // namespace stowage
