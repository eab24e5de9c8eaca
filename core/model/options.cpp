#include "core/model/options.h"

#include "core/base/typed_number.h"

namespace stowage {

Options overridden(Options options, const Options& overrides) {
    if (overrides.alignment) options.alignment = overrides.alignment;
    if (overrides.reuse) options.reuse = overrides.reuse;
    if (overrides.io) options.io = overrides.io;
    if (overrides.planner) options.planner = overrides.planner;
    if (overrides.pool) options.pool = overrides.pool;
    for (const auto& [pool, size] : overrides.capacity) options.capacity[pool] = size;
    for (const auto& [pool, size] : overrides.reserve) options.reserve[pool] = size;
    if (overrides.buddy.logMin) options.buddy.logMin = overrides.buddy.logMin;
    if (overrides.buddy.levels) options.buddy.levels = overrides.buddy.levels;
    if (overrides.buddy.trim) options.buddy.trim = overrides.buddy.trim;
    return options;
}

Status parsePoolSize(std::string_view text, PoolSizes& sizes) {
    const std::size_t equals = text.rfind('=');
    const bool namesPool = equals != std::string_view::npos;
    const auto size = parseSize(namesPool ? text.substr(equals + 1) : text);
    if (!size) return fail(size.error());
    sizes[namesPool ? std::string(trimmed(text.substr(0, equals))) : allPools] = *size;
    return {};
}

}  // namespace stowage
