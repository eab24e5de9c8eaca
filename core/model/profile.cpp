#include "core/model/profile.h"

#include "core/model/timeline.h"

namespace stowage {

std::size_t Profile::levelAt(Step step) const {
    const auto after = std::ranges::upper_bound(levels, std::max<Step>(step, 0), {}, &Level::from);
    return static_cast<std::size_t>(after - levels.begin()) - 1;
}

void Profile::continueWith(Step from, Bytes value) {
    if (!levels.empty() && levels.back().value == value) return;
    levels.push_back({levels.empty() ? 0 : from, value});
    if (value <= peak) return;
    peak = value;
    peakStep = levels.back().from;
}

Profile sumOverSteps(std::span<const Lifetime> lifetimes, std::span<const Bytes> weights) {
    const Timeline timeline(lifetimes);
    std::vector<Bytes> changes(timeline.size());
    for (std::size_t i = 0; i < lifetimes.size(); ++i) {
        changes[timeline.begin(lifetimes[i])] += weights[i];
        changes[timeline.end(lifetimes[i])] -= weights[i];
    }
    Profile profile;
    profile.levels.reserve(changes.size() + 1 - static_cast<std::size_t>(std::ranges::count(changes, 0)));
    if (timeline.stepAt(0) > 0 || changes.front() == 0) profile.levels.emplace_back();
    Bytes sum = 0;
    for (std::size_t slot = 0; slot < changes.size(); ++slot) {
        if (changes[slot] == 0) continue;
        sum += changes[slot];
        profile.levels.push_back({timeline.stepAt(slot), sum});
        if (sum <= profile.peak) continue;
        profile.peak = sum;
        profile.peakStep = timeline.stepAt(slot);
    }
    return profile;
}

}  // namespace stowage
