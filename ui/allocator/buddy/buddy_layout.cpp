#include "ui/allocator/buddy/buddy_layout.h"

#include <bit>
#include <cmath>

namespace stowage::ui {
namespace {

using Kind = BuddyCell::Kind;

Units powerAtLeast(double units) {
    return static_cast<Units>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(std::max(units, 1.0)))));
}

PixelRect rectOf(const BuddyFrame& frame, Units address, Units length, const PixelRect& row) {
    const auto xOf = [&](Units at) {
        const double fraction = (static_cast<double>(at) - frame.addresses.from) / frame.addresses.length();
        return row.left + row.width() * std::clamp(fraction, 0.0, 1.0);
    };
    return {xOf(address), row.top, xOf(address + length), row.bottom};
}

BuddyCell cellOf(const BuddyFrame& frame, Units address, Units length, const PixelRect& row, Kind ifDivided) {
    const BuddyState& state = *frame.state;
    const HeapBlock& segment = state.blockAt(address);
    const PixelRect rect = rectOf(frame, address, length, row);
    if (segment.length == length) return {segment.owner ? Kind::Taken : Kind::Free, segment, rect};
    const Units taken = state.takenBelow(address + length) - state.takenBelow(address);
    return {ifDivided, {address, length}, rect, static_cast<double>(taken) / static_cast<double>(length)};
}

Units firstInView(const BuddyFrame& frame, Units length) {
    return static_cast<Units>(frame.addresses.from) / length * length;
}

bool startsInView(const BuddyFrame& frame, Units address) {
    return static_cast<double>(address) < frame.addresses.to && address < frame.run->config().units();
}

}  // namespace

const BuddyRow* BuddyLayout::rowOf(Units length) const {
    const auto row = std::ranges::find(rows, length, &BuddyRow::length);
    return row == rows.end() ? nullptr : &*row;
}

const BuddyCell* BuddyLayout::cellAt(double x, double y) const {
    const auto cell = std::ranges::find_if(cells, [&](const BuddyCell& c) {
        return x >= c.rect.left && x < c.rect.right && y >= c.rect.top && y < c.rect.bottom;
    });
    return cell == cells.end() ? nullptr : &*cell;
}

Units finestLength(Span addresses, double width) {
    constexpr double leastPixels = 10;
    return powerAtLeast(addresses.length() * std::clamp(leastPixels / width, 1.0 / 128, 0.25));
}

BuddyLayout layOutTree(const BuddyFrame& frame, const PixelRect& area) {
    const Units widest = std::min(powerAtLeast(frame.addresses.length()), frame.run->config().units());
    const Units finest = std::min(finestLength(frame.addresses, area.width()), widest);
    const double pitch =
        area.height() / static_cast<double>(std::bit_width(static_cast<std::uint64_t>(widest / finest)));
    BuddyLayout layout;
    for (Units length = widest; length >= finest; length /= 2) {
        const double top = std::round(area.top + pitch * static_cast<double>(layout.rows.size()));
        const PixelRect row{area.left, top, area.right, top + std::round(std::min(pitch * 0.68, 46.0))};
        layout.rows.push_back({length, row});
        for (Units address = firstInView(frame, length); startsInView(frame, address); address += length) {
            const HeapBlock& segment = frame.state->blockAt(address);
            if (segment.length <= length) {
                layout.cells.push_back(
                    cellOf(frame, address, length, row, length == finest ? Kind::Folded : Kind::Split));
            } else if (length == widest && (layout.cells.empty() || layout.cells.back().block != segment)) {
                layout.cells.push_back(cellOf(frame, segment.address, segment.length, row,
                                              Kind::Split));  // The segment's own row is out of view.
            }
        }
    }
    return layout;
}

BuddyLayout layOutStrip(const BuddyFrame& frame, const PixelRect& area) {
    const Units finest = powerAtLeast(frame.addresses.length() * std::min(3 / area.width(), 0.25));
    BuddyLayout layout;
    for (Units address = firstInView(frame, finest); startsInView(frame, address);) {
        const HeapBlock& segment = frame.state->blockAt(address);
        const BuddyCell cell = cellOf(frame, segment.address, std::max(segment.length, finest), area, Kind::Folded);
        address = cell.block.address + cell.block.length;
        if (cell.kind == Kind::Taken && !layout.cells.empty() && layout.cells.back().block.owner == cell.block.owner) {
            layout.cells.back().block.length += cell.block.length;
            layout.cells.back().rect.right = cell.rect.right;
        } else {
            layout.cells.push_back(cell);
        }
    }
    return layout;
}

BuddyLayout layOutFreeLists(const BuddyFrame& frame, const PixelRect& area, double rowHeight, double digitWidth) {
    const BuddyConfig& config = frame.run->config();
    std::vector<std::vector<Units>> lists(config.levels);
    for (const HeapBlock& segment : frame.state->blocks) {
        if (!segment.owner)
            lists[std::countr_zero(static_cast<std::uint64_t>(segment.length))].push_back(segment.address);
    }
    const bool allFit = config.levels * rowHeight <= area.height();
    const auto rows = static_cast<double>(
        allFit ? config.levels : config.levels - std::ranges::count(lists, true, &std::vector<Units>::empty));
    const double pitch = std::min(area.height() / std::max(rows, 1.0), 1.6 * rowHeight);
    BuddyLayout layout;
    for (int level = config.levels - 1; level >= 0; --level) {
        if (!allFit && lists[level].empty()) continue;
        const double top = std::round(area.top + pitch * static_cast<double>(layout.rows.size()));
        BuddyRow& row =
            layout.rows.emplace_back(BuddyRow{Units{1} << level,
                                              {area.left, top, area.right, top + std::min(pitch - 2, rowHeight - 4)},
                                              lists[level].size()});
        double left = area.left;
        for (const Units address : lists[level]) {
            const double right = left + digitWidth * static_cast<double>(std::to_string(address).size() + 4);
            const double roomForCount = row.hidden > 1 ? 4 * digitWidth : 0;
            if (right + roomForCount > area.right) break;
            layout.cells.push_back({Kind::Free, {address, row.length}, {left, row.rect.top, right, row.rect.bottom}});
            left = right + 3;
            --row.hidden;
        }
    }
    return layout;
}

}  // namespace stowage::ui
