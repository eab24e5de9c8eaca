#include "core/explain/peaks.h"

#include <algorithm>
#include <utility>

namespace stowage {

std::vector<Peak> separatePeaks(const Profile& live, Lifetime steps, std::size_t most) {
    const std::size_t first = live.levelAt(steps.first);
    const auto levels = std::span(live.levels).subspan(first, live.levelAt(steps.last) + 1 - first);
    const auto [lowest, highest] = std::ranges::minmax(levels, {}, &Profile::Level::value);
    const Bytes fall = std::max<Bytes>((highest.value - lowest.value) / 10, 1);

    // A peak is final once the curve has fallen far enough below it, and a valley once the curve has risen as far.
    std::vector<Peak> peaks;
    bool inValley = true;
    Bytes valley = -maxBytes;
    for (const auto& [from, value] : levels) {
        if (inValley && value < valley + fall) {
            valley = std::min(valley, value);
        } else if (std::exchange(inValley, false)) {
            peaks.push_back({std::max(from, steps.first), value});
        } else if (value > peaks.back().live) {
            peaks.back() = {from, value};
        } else if (value <= peaks.back().live - fall) {
            inValley = true;
            valley = value;
        }
    }
    std::ranges::stable_sort(peaks, std::greater{}, &Peak::live);
    peaks.resize(std::min(peaks.size(), most));
    return peaks;
}

}  // namespace stowage
