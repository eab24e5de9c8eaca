#include "ui/scene/viewport.h"

#include <cmath>

namespace stowage::ui {
namespace {

// A list that the user has only just begun is shown with room to draw more tensors.
bool isNearlyEmpty(const Problem& problem) {
    return problem.capabilities.kind() == DocumentKind::List && !problem.capabilities.hasOps &&
           problem.items.size() < 3;
}

// A capacity far above the arena is left out of view; it would squash the boxes.
Bytes extentOf(const Scene& scene, ArenaId arena) {
    const Scene::ArenaMarks& marks = scene.marksOf(arena);
    const Bytes size = memoryFor(scene.problem(), scene.solution().plan().arenas[arena].size);
    Bytes extent = std::max(size, marks.lowerBound.value_or(0));
    if (const TracedDevice* device = scene.showsSegments() ? scene.deviceOf(arena) : nullptr) {
        for (const Segment& segment : device->segments) extent = std::max(extent, segment.offset + segment.size);
    }
    if (marks.budget) {
        for (const Bytes line : {marks.budget->room(), marks.budget->capacity}) {
            if (line / 3 <= size) extent = std::max(extent, line);
        }
    }
    return isNearlyEmpty(scene.problem()) ? std::min(extent, maxBytes / 2) * 2 : extent;
}

// The bands of buffers lie close together, since they need no labels between them. The last has room for a caption.
IdVector<ArenaId, Band> bandsOfBuffers(std::span<const double> extents) {
    const double largest = std::ranges::max(extents);
    IdVector<ArenaId, Band> bands;
    double base = 0;
    for (const double extent : extents) {
        const double scale = std::max(1.0, largest / 2.5 / extent);
        const double top = base + extent * scale + largest * 0.09;
        bands.append({.base = base, .scale = scale, .top = top});
        base = top;
    }
    bands.back().top *= 1.04;
    return bands;
}

}  // namespace

World worldOf(std::span<const Scene* const> scenes) {
    constexpr double emptyExtent = 64 * 1024;
    constexpr double leastSteps = 10;
    constexpr std::size_t mostMagnified = 8;
    World world;
    std::vector<double> extents;
    for (const Scene* scene : scenes) {
        const auto& arenas = scene->solution().plan().arenas;
        world.steps = std::max({world.steps, static_cast<double>(scene->problem().steps),
                                isNearlyEmpty(scene->problem()) ? leastSteps : 1});
        extents.resize(std::max(extents.size(), arenas.size()));
        for (const ArenaId arena : arenas.ids())
            extents[indexOf(arena)] = std::max(extents[indexOf(arena)], static_cast<double>(extentOf(*scene, arena)));
    }
    if (extents.empty()) return world;
    std::ranges::replace(extents, 0.0, extents.size() == 1 ? emptyExtent : 1.0);

    if (std::ranges::all_of(scenes, [](const Scene* scene) { return scene->solution().plan().traits.usesBuffers; })) {
        world.bands = bandsOfBuffers(extents);
        return world;
    }
    const double largest = std::ranges::max(extents);
    const bool few = extents.size() <= mostMagnified;
    const auto count = static_cast<double>(extents.size());
    // Small arenas are magnified, but together they must not crowd out the largest.
    const double leastExtent = few ? largest / (count <= 3 ? 3 : 3 * (count - 1)) : 0;
    double magnified = 0;
    for (const double extent : extents) magnified += std::max(extent, leastExtent);
    constexpr double labelShare = 0.06;
    const double headroom =
        count <= 3 ? largest * std::max(0.1, 0.09 * count) : magnified * labelShare / (1 - labelShare * count);
    world.bands.clear();
    double base = 0;
    for (const double extent : extents) {
        const double scale = std::max(1.0, leastExtent / extent);
        const double top = base + extent * scale + (few ? headroom : extent * 0.05);
        world.bands.append({.base = base, .scale = scale, .top = top});
        base = top;
    }
    return world;
}

Lifetime Viewport::stepsBetween(double left, double right) const {
    const auto whole = [](double step) {
        return static_cast<Step>(std::clamp(step, 0.0, static_cast<double>(maxStep)));
    };
    const Step first = whole(std::floor(stepAt(left)));
    return {first, std::max(first, whole(std::ceil(stepAt(right))) - 1)};
}

ArenaId Viewport::arenaAt(double y) const {
    const auto band = std::ranges::lower_bound(world.bands, heightAt(y), {}, &Band::top);
    return static_cast<ArenaId>(std::min(band, world.bands.end() - 1) - world.bands.begin());
}

}  // namespace stowage::ui
