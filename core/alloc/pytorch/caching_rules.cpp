#include "core/alloc/pytorch/caching_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace stowage {
namespace {

constexpr Bytes oneMebibyte = Bytes{1} << 20;

std::string_view settingOf(const AllocatorSettings& settings, std::string_view name) {
    const auto setting = settings.find(name);
    return setting == settings.end() ? std::string_view() : setting->second;
}

// Returns the number that the text begins with. A setting that is off is 0 or negative, and gives nothing.
std::optional<Bytes> positiveNumberIn(std::string_view text) {
    constexpr double largest = 0x1p40;
    text = trimmed(text);
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number >= 1 && number < largest ? std::optional(static_cast<Bytes>(number)) : std::nullopt;
}

// Some settings are recorded only in the text of the environment variable, as in "large_segment_size_mb:64".
std::optional<Bytes> configuredSize(const AllocatorSettings& settings, std::string_view name) {
    std::string_view text = settingOf(settings, "PYTORCH_CUDA_ALLOC_CONF");
    if (text.empty()) text = settingOf(settings, "PYTORCH_ALLOC_CONF");
    const std::size_t colon = text.find(':', text.find(name));
    const std::string_view value = colon == std::string_view::npos ? "" : text.substr(colon + 1);
    const std::optional<Bytes> mebibytes = positiveNumberIn(value);
    return mebibytes ? std::optional(*mebibytes * oneMebibyte) : std::nullopt;
}

// Early snapshots have expandable segments but no settings.
bool usesExpandableSegments(const Trace& trace) {
    const std::string_view setting = settingOf(trace.allocatorSettings, "expandable_segments");
    if (!setting.empty()) return positiveNumberIn(setting).has_value();
    return std::ranges::any_of(trace.devices, [](const TracedDevice& device) {
        return std::ranges::any_of(device.segments, &Segment::expandable);
    });
}

}  // namespace

CachingRules::CachingRules(const Trace& trace) : m_expands(usesExpandableSegments(trace)) {
    const AllocatorSettings& settings = trace.allocatorSettings;
    m_largeSegment = configuredSize(settings, "large_segment_size_mb").value_or(usualLargeSegment);
    m_maxSplitSize = positiveNumberIn(settingOf(settings, "max_split_size")).value_or(maxBytes);
    m_maxUnsplitRest = configuredSize(settings, "max_non_split_rounding_mb");
    for (std::size_t power = 0; power < m_divisions.size(); ++power) {
        const std::string name = fmt::format("roundup_power2_divisions.{}", 1U << power);
        m_divisions[power] = positiveNumberIn(settingOf(settings, name)).value_or(0);
    }
}

Bytes CachingRules::rounded(Bytes request) const {
    const auto size = static_cast<std::uint64_t>(request);
    const auto power = static_cast<std::size_t>(std::bit_width(size / (2 * oneMebibyte)));
    const Bytes divisions = m_divisions[std::min(power, m_divisions.size() - 1)];
    if (divisions < 2 || request <= leastBlock * divisions) return alignUp(request, leastBlock);
    return alignUp(request, static_cast<Bytes>(std::bit_floor(size)) / divisions);
}

Bytes CachingRules::segmentFor(Bytes request) const {
    constexpr Bytes leastWithOwnSegment = 10 * oneMebibyte;
    if (sizeClassOf(request) == SizeClass::Small) return smallSegment;
    if (m_expands) return alignUp(request, m_largeSegment);
    return request < leastWithOwnSegment ? m_largeSegment : alignUp(request, smallSegment);
}

bool CachingRules::mayTake(Bytes request, Bytes block) const {
    return request < m_maxSplitSize ? block < m_maxSplitSize
                                    : block - request < m_maxUnsplitRest.value_or(m_largeSegment);
}

bool CachingRules::splits(Bytes request, Bytes rest) const {
    if (m_expands || sizeClassOf(request) == SizeClass::Small) return rest >= leastBlock;
    return request < m_maxSplitSize && rest > largestSmallRequest;
}

}  // namespace stowage
