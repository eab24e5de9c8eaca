#include "ui/scene/colouring.h"

#include "core/lower/grouping.h"
#include "ui/scene/module_groups.h"

#include <bit>
#include <unordered_map>

namespace stowage::ui {
namespace {

GroupBy groupingOf(ColourBy by) {
    if (by == ColourBy::OpType) return GroupBy::OpType;
    return by == ColourBy::Module ? GroupBy::Module : GroupBy::Source;
}

// Exporters leave hundreds of tiny tensors that hold only a shape. Their colour cannot be seen, so they do not count.
Bytes largestInvisibleSize(const Problem& problem) {
    constexpr Bytes longestShape = 64;
    Bytes largest = 0;
    for (const Item& item : problem.items) largest = std::max(largest, item.size);
    return std::min(longestShape, largest / 256);
}

// The most frequent categories get the colours, because counts, unlike bytes, stay the same while sizes are edited. In
// a trace most blocks are too brief to see, so the categories that cover the largest area get them.
void colourByCategory(const Problem& problem, Colouring& colouring) {
    struct Category {
        std::string_view label;
        double weight = 0;
    };
    std::vector<std::string_view> labels;
    labels.reserve(problem.items.size());
    for (const ItemId item : problem.items.ids()) labels.push_back(groupOf(problem, item, groupingOf(colouring.by)));
    const auto groups =
        colouring.by == ColourBy::Module ? groupModules(labels, categoryCount) : std::vector<std::string>();
    std::ranges::copy(groups, labels.begin());

    const Bytes invisibleSize = largestInvisibleSize(problem);
    std::vector<Category> categories;
    std::unordered_map<std::string_view, std::uint32_t> positions;
    std::vector<std::uint32_t> positionOfItem;
    positionOfItem.reserve(problem.items.size());
    for (const ItemId item : problem.items.ids()) {
        const std::string_view label = labels[indexOf(item)];
        const auto [entry, isNew] = positions.try_emplace(label, static_cast<std::uint32_t>(categories.size()));
        if (isNew) categories.push_back({label});
        const Item& weighed = problem.items[item];
        const double area = static_cast<double>(weighed.size) * static_cast<double>(weighed.life.length());
        if (weighed.size > invisibleSize) categories[entry->second].weight += problem.capabilities.hasTrace ? area : 1;
        positionOfItem.push_back(entry->second);
    }
    std::ranges::stable_sort(categories, std::greater{}, &Category::weight);

    std::vector<std::optional<std::uint8_t>> entryAt(categories.size());
    std::uint8_t coloured = 0;
    std::vector<std::string_view> rest;
    for (const Category& category : categories) {
        const bool neutral = category.label.empty() || category.label == "workspace";
        if (neutral || coloured == categoryCount) {
            rest.push_back(category.label);
            continue;
        }
        entryAt[positions[category.label]] = coloured;
        colouring.legend.push_back({std::string(category.label), {Swatch::Scale::Categories, coloured}});
        ++coloured;
    }
    if (!rest.empty())
        colouring.legend.push_back({rest.size() == 1 && !rest[0].empty() ? std::string(rest[0]) : "other"});
    for (const std::uint32_t position : positionOfItem) colouring.entries.append(entryAt[position].value_or(coloured));
}

// Sorts the items into classes of size or lifetime, whose limits are powers of two spread evenly over the range.
void colourByAmount(const Problem& problem, Colouring& colouring) {
    const bool bySize = colouring.by == ColourBy::Size;
    const auto bitsOf = [bySize](const Item& item) {
        const std::int64_t amount = std::max<std::int64_t>(bySize ? item.size : item.life.length(), 1);
        return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(amount - 1)));
    };
    int least = 64;
    int most = 0;
    for (const Item& item : problem.items) {
        if (item.size == 0) continue;
        least = std::min(least, bitsOf(item));
        most = std::max(most, bitsOf(item));
    }
    // Tensors thousands of times smaller than the largest cannot be seen, so they share one class.
    least = std::clamp(least, bySize ? most - 11 : 0, most);
    const int length = static_cast<int>(rampLength);
    const int stride = (most - least) / length + 1;
    const int classes = (most - least) / stride + 1;
    for (int entry = 0; entry < classes; ++entry) {
        const std::int64_t limit = std::int64_t{1} << std::min({least + (entry + 1) * stride - 1, most, 62});
        const int shade = classes == 1 ? length - 2 : entry * (length - 1) / (classes - 1);
        colouring.legend.push_back({"≤ " + (bySize ? formatBytes(limit) : counted(limit, "step")),
                                    {Swatch::Scale::Ramp, static_cast<std::uint8_t>(shade)}});
    }
    for (const Item& item : problem.items)
        colouring.entries.append(
            static_cast<std::uint8_t>(std::clamp((bitsOf(item) - least) / stride, 0, classes - 1)));
}

// Tensors that share bytes take the colour of the earliest among them.
void colourBlocksAlike(const Problem& problem, Colouring& colouring) {
    IdVector<BlockId, std::optional<std::uint8_t>> entries(problem.blocks.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        if (!entries[item.block] && item.life.first == problem.blocks[item.block].life.first)
            entries[item.block] = colouring.entries[id];
    }
    for (const ItemId id : problem.items.ids()) colouring.entries[id] = *entries[problem.items[id].block];
}

bool isAmount(ColourBy by) {
    return by == ColourBy::Size || by == ColourBy::Lifetime;
}

}  // namespace

Colouring colourItems(const Problem& problem, ColourBy wanted) {
    Colouring colouring;
    for (const ColourBy by :
         {ColourBy::OpType, ColourBy::Size, ColourBy::Lifetime, ColourBy::Module, ColourBy::Source}) {
        if (isAmount(by) || anyHasGroup(problem, groupingOf(by))) colouring.offered.push_back(by);
    }
    colouring.wanted = wanted;
    colouring.by = std::ranges::count(colouring.offered, wanted) > 0 ? wanted : colouring.offered.front();
    colouring.entries.reserve(problem.items.size());
    if (isAmount(colouring.by)) {
        colourByAmount(problem, colouring);
    } else {
        colourByCategory(problem, colouring);
    }
    if (problem.blocks.size() < problem.items.size()) colourBlocksAlike(problem, colouring);
    return colouring;
}

}  // namespace stowage::ui
