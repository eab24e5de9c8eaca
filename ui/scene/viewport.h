#pragma once

#include "ui/scene/scene.h"

namespace stowage::ui {

struct Span {
    double from = 0;
    double to = 1;

    double length() const { return to - from; }
    bool operator==(const Span&) const = default;
};

struct PixelRect {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    bool operator==(const PixelRect&) const = default;
};

// Arenas are stacked on one vertical axis, and each has a band of it. In the largest arena, one unit of height is one
// byte. Much smaller arenas are magnified so that they can be seen.
struct Band {
    double base = 0;
    double scale = 1;
    double top = 1;  // The top leaves room for the arena's lines and their labels.

    double heightOf(double offset) const { return base + offset * scale; }
    double offsetAt(double height) const { return (height - base) / scale; }
    bool operator==(const Band&) const = default;
};

// The whole drawing, in steps and heights. Step s covers [s, s + 1).
struct World {
    double steps = 1;
    IdVector<ArenaId, Band> bands = IdVector<ArenaId, Band>(1);

    double height() const { return bands.back().top; }
    bool operator==(const World&) const = default;
};

// Makes a world that is large enough for each of the scenes, so that they can be shown on the same scales.
World worldOf(std::span<const Scene* const> scenes);

// The part of the world that a rectangle of pixels shows.
struct Viewport {
    World world;
    Span steps;
    Span heights;
    PixelRect plot;

    double pixelsPerStep() const { return plot.width() / steps.length(); }
    double pixelsPerHeight() const { return plot.height() / heights.length(); }

    double xOf(double step) const { return plot.left + (step - steps.from) * pixelsPerStep(); }
    double xOf(Step step) const { return xOf(static_cast<double>(step)); }
    double yOf(double height) const { return plot.bottom - (height - heights.from) * pixelsPerHeight(); }
    double yOf(ArenaId arena, Bytes offset) const {
        return yOf(world.bands[arena].heightOf(static_cast<double>(offset)));
    }
    double stepAt(double x) const { return steps.from + (x - plot.left) / pixelsPerStep(); }
    double heightAt(double y) const { return heights.from + (plot.bottom - y) / pixelsPerHeight(); }

    // The whole steps that the pixels from `left` to `right` touch.
    Lifetime stepsBetween(double left, double right) const;
    Lifetime visibleSteps() const { return stepsBetween(plot.left, plot.right); }
    ArenaId arenaAt(double y) const;

    PixelRect columnsOf(Lifetime life) const { return {xOf(life.first), plot.top, xOf(life.last + 1), plot.bottom}; }
    PixelRect rectOf(const Box& box) const {
        return {xOf(box.life.first), yOf(box.arena, box.offset + box.size), xOf(box.life.last + 1),
                yOf(box.arena, box.offset)};
    }

    bool operator==(const Viewport&) const = default;
};

}  // namespace stowage::ui
