// The syntax of PYTORCH_CUDA_ALLOC_CONF, as in "expandable_segments:True,roundup_power2_divisions:[256:1,>:4]".
#include "core/alloc/pytorch/caching_rules.h"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>

namespace stowage {
namespace {

constexpr int mebibyteBits = 20;

// The collector that the first one tunes runs only under a memory fraction, which is not modelled.
constexpr std::array<std::string_view, 4> keysThatMoveNoBlock{
    "garbage_collection_threshold", "release_lock_on_cudamalloc", "graph_capture_record_stream_reuse", "backend"};

struct ConfEntry {
    std::string_view key;
    std::string_view value;
};

// Splits at the commas that lie outside brackets.
Result<std::vector<ConfEntry>> entriesOf(std::string_view text) {
    std::vector<ConfEntry> entries;
    while (!trimmed(text).empty()) {
        const std::size_t bracket = text.find('[');
        const std::size_t end = text.find(',', bracket < text.find(',') ? text.find(']') : 0);
        const std::string_view entry = text.substr(0, end);
        const std::size_t colon = entry.find(':');
        if (colon == std::string_view::npos)
            return fail("{} is not a setting such as expandable_segments:True", inQuotes(trimmed(entry)));
        entries.push_back({trimmed(entry.substr(0, colon)), trimmed(entry.substr(colon + 1))});
        text.remove_prefix(std::min(entry.size() + 1, text.size()));
    }
    return entries;
}

Result<Bytes> confNumber(std::string_view text, Bytes least) {
    constexpr Bytes most = Bytes{1} << 40;
    Bytes number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number >= most)
        return fail("{} is not a whole number from {} up", inQuotes(text), least);
    return number;
}

Result<Bytes> confPowerOfTwo(std::string_view text, Bytes least) {
    return confNumber(text, least).and_then([&](Bytes number) -> Result<Bytes> {
        if (std::popcount(static_cast<std::uint64_t>(number)) > 1) return fail("{} is not a power of two", number);
        return number;
    });
}

}  // namespace

Result<CachingRules> CachingRules::parse(std::string_view conf) {
    auto entries = entriesOf(conf);
    if (!entries) return fail(entries.error());
    // The size of a large segment is the least that other settings may have.
    std::ranges::stable_partition(*entries,
                                  [](const ConfEntry& entry) { return entry.key == "large_segment_size_mb"; });
    CachingRules rules;
    for (const auto& [key, value] : *entries) {
        if (const Status done = rules.set(key, value); !done) return fail(done.error().within(printable(key)));
    }
    return rules;
}

Status CachingRules::set(std::string_view key, std::string_view value) {
    const auto setSize = [&](auto& size, Bytes least) {
        return confNumber(value, least).map([&](Bytes mebibytes) { size = mebibytes << mebibyteBits; });
    };
    if (key == "large_segment_size_mb") return setSize(m_largeSegment, 11);
    if (key == "max_split_size_mb") return setSize(m_maxSplitSize, m_largeSegment >> mebibyteBits);
    if (key == "max_non_split_rounding_mb") return setSize(m_maxUnsplitRest, m_largeSegment >> mebibyteBits);
    if (key == "roundup_power2_divisions") return setDivisions(value);
    if (key == "expandable_segments") {
        if (value != "True" && value != "False")
            return fail("PyTorch takes only True or False, not {}", inQuotes(value));
        m_expands = value == "True";
        return {};
    }
    if (key == "backend" && value != "native") return fail("only the native allocator can be simulated");
    if (key.starts_with("pinned_") || std::ranges::count(keysThatMoveNoBlock, key) > 0) return {};
    return fail(
        "this is not one of expandable_segments, max_split_size_mb, roundup_power2_divisions, "
        "max_non_split_rounding_mb or large_segment_size_mb");
}

// In a list, the first entry also holds for all smaller sizes, and ">" stands for all sizes above the entry before it.
Status CachingRules::setDivisions(std::string_view value) {
    if (!value.starts_with('[') || !value.ends_with(']'))
        return confPowerOfTwo(value, 1).map([&](Bytes divisions) { m_divisions.fill(divisions); });
    const auto entries = entriesOf(value.substr(1, value.size() - 2));
    if (!entries) return fail(entries.error());
    std::optional<std::size_t> last;
    for (const auto& [size, count] : *entries) {
        const Result<Bytes> divisions = confPowerOfTwo(count, 0);
        const Result<Bytes> mebibytes = size == ">" ? Result<Bytes>(1) : confPowerOfTwo(size, 1);
        if (!divisions || !mebibytes) return fail(divisions ? mebibytes.error() : divisions.error());
        if (size == ">") {
            std::ranges::fill(std::span(m_divisions).subspan(last.value_or(0) + 1), *divisions);
            continue;
        }
        const auto power =
            std::min<std::size_t>(std::countr_zero(static_cast<std::uint64_t>(*mebibytes)), m_divisions.size() - 1);
        if (!last) std::ranges::fill(std::span(m_divisions).first(power), *divisions);
        m_divisions[power] = *divisions;
        last = power;
    }
    return {};
}

std::string CachingRules::conf() const {
    std::vector<std::string> entries;
    const auto addSize = [&](std::string_view key, Bytes size, Bytes usual) {
        if (size != usual) entries.push_back(fmt::format("{}:{}", key, size >> mebibyteBits));
    };
    if (m_expands) entries.emplace_back("expandable_segments:True");
    addSize("large_segment_size_mb", m_largeSegment, usualLargeSegment);
    addSize("max_split_size_mb", m_maxSplitSize, maxBytes);
    addSize("max_non_split_rounding_mb", m_maxUnsplitRest.value_or(m_largeSegment), m_largeSegment);
    if (std::ranges::count(m_divisions, m_divisions[0]) != std::ssize(m_divisions)) {
        std::vector<std::string> each;
        each.reserve(m_divisions.size());
        for (const Bytes divisions : m_divisions) each.push_back(fmt::format("{}:{}", 1U << each.size(), divisions));
        entries.push_back(fmt::format("roundup_power2_divisions:[{}]", fmt::join(each, ",")));
    } else if (m_divisions[0] > 1) {
        entries.push_back(fmt::format("roundup_power2_divisions:{}", m_divisions[0]));
    }
    return fmt::to_string(fmt::join(entries, ","));
}

}  // namespace stowage
