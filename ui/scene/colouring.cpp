#include "ui/scene/colouring.h"

#include "core/lower/grouping.h"
#include "ui/scene/module_groups.h"

#include <bit>
#include <unordered_map>

namespace stowage::ui {
namespace {

GroupBy groupingOf(ColourBy by) {
    if (by == ColourBy::OpType) return GroupBy::OpType;
    if (by == ColourBy::Category) return GroupBy::Category;
    return by == ColourBy::Module ? GroupBy::Module : GroupBy::Source;
}

// Exporters leave hundreds of tiny tensors that hold only a shape. Their colour cannot be seen, so they do not count.
Bytes largestInvisibleSize(const Problem& problem) {
    constexpr Bytes longestShape = 64;
    Bytes largest = 0;
    for (const Item& item : problem.items) largest = std::max(largest, item.size);
    return std::min(longestShape, largest / 256);
}

// A tensor goes by the op that writes it rather than by that op's fused kernel, which changes with the reuse level.
std::string_view categoryOf(const Problem& problem, ItemId item, ColourBy by) {
    const auto producer = by == ColourBy::OpType && tensorOf(problem, item) ? producerOf(problem, item) : std::nullopt;
    if (producer) return problem.graph.ops[*producer].type;
    return groupOf(problem, item, groupingOf(by));
}

struct Category {
    std::string_view label;
    double weight = 0;
};

// Appends categories to `coloured` while colours are left, and returns the labels of those that get none.
std::vector<std::string_view> assignFreeColours(std::span<const Category> categories,
                                                std::vector<std::string>& coloured) {
    std::vector<std::string_view> rest;
    for (const Category& category : categories) {
        if (std::ranges::count(coloured, category.label) > 0) continue;
        const bool neutral = category.label.empty() || category.label == "workspace";
        if (neutral || coloured.size() == categoryCount) {
            rest.push_back(category.label);
        } else {
            coloured.emplace_back(category.label);
        }
    }
    return rest;
}

// The most frequent categories get the colours that are free. In a trace or a dump most blocks are too brief to see, so
// the categories that cover the largest area get them.
void colourByCategory(const Problem& problem, Colouring& colouring) {
    std::vector<std::string_view> labels;
    labels.reserve(problem.items.size());
    for (const ItemId item : problem.items.ids()) labels.push_back(categoryOf(problem, item, colouring.by));
    std::vector<std::string> groups;
    if (colouring.by == ColourBy::Module) {
        if (!colouring.key.modules) colouring.key.modules = finestGrouping(labels, categoryCount);
        groups = groupModules(labels, *colouring.key.modules);
        std::ranges::copy(groups, labels.begin());
    }

    const Bytes invisibleSize = largestInvisibleSize(problem);
    const bool weighsByArea = problem.capabilities.hasTrace || problem.capabilities.isCompilerDump;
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
        if (weighed.size > invisibleSize) categories[entry->second].weight += weighsByArea ? area : 1;
        positionOfItem.push_back(entry->second);
    }
    std::ranges::stable_sort(categories, std::greater{}, &Category::weight);

    std::vector<std::string>& coloured = colouring.key.categories[colouring.by];
    const std::vector<std::string_view> rest = assignFreeColours(categories, coloured);

    std::vector<std::optional<std::uint8_t>> entryAt(categories.size());
    for (std::size_t colour = 0; colour < coloured.size(); ++colour) {
        const auto position = positions.find(coloured[colour]);
        if (position == positions.end()) continue;
        entryAt[position->second] = static_cast<std::uint8_t>(colouring.legend.size());
        colouring.legend.push_back({coloured[colour], {Swatch::Scale::Categories, static_cast<std::uint8_t>(colour)}});
    }
    const auto restEntry = static_cast<std::uint8_t>(colouring.legend.size());
    if (!rest.empty())
        colouring.legend.push_back({rest.size() == 1 && !rest[0].empty() ? std::string(rest[0]) : "other"});
    for (const std::uint32_t position : positionOfItem) colouring.entries.append(entryAt[position].value_or(restEntry));
}

// Each of these categories has the same colour in every run, and the lasting ones come first.
void colourByMemoryCategory(const Problem& problem, Colouring& colouring) {
    constexpr auto colours = std::to_array<std::uint8_t>({0, 2, 4, 5, 1, 7});
    std::map<MemoryCategory, std::uint8_t> entries;
    for (const ItemId item : problem.items.ids()) entries.try_emplace(memoryCategoryOf(problem, item));
    for (auto& [category, entry] : entries) {
        entry = static_cast<std::uint8_t>(colouring.legend.size());
        colouring.legend.push_back({std::string(memoryCategoryWords[category])});
        if (category != MemoryCategory::Unknown)
            colouring.legend.back().swatch = {Swatch::Scale::Categories, colours[static_cast<std::size_t>(category)]};
    }
    for (const ItemId item : problem.items.ids()) colouring.entries.append(entries[memoryCategoryOf(problem, item)]);
}

// Names in a series, such as A, B, C or t1, t2, t3, get different colours.
void colourByName(const Problem& problem, Colouring& colouring) {
    for (std::size_t colour = 0; colour < categoryCount; ++colour)
        colouring.legend.push_back({.swatch = {Swatch::Scale::Categories, static_cast<std::uint8_t>(colour)}});
    for (const ItemId item : problem.items.ids()) {
        std::size_t hash = 0;
        for (const unsigned char letter : nameOf(problem, item)) hash = 3 * hash + letter - 'A';
        colouring.entries.append(static_cast<std::uint8_t>(hash % categoryCount));
    }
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
    const int widest = most;
    // A range of one class tells nothing apart, so it is not kept.
    if (least < most) colouring.key.ranges.try_emplace(colouring.by, AmountRange{least, most});
    if (const auto kept = colouring.key.ranges.find(colouring.by); kept != colouring.key.ranges.end()) {
        least = kept->second.leastBits;
        most = kept->second.mostBits;
    }
    const int length = static_cast<int>(rampLength);
    const int stride = (most - least) / length + 1;
    const int classes = (most - least) / stride + 1;
    for (int entry = 0; entry < classes; ++entry) {
        const int bits = entry + 1 < classes ? least + (entry + 1) * stride - 1 : std::max(most, widest);
        const std::int64_t limit = std::int64_t{1} << std::min(bits, 62);
        const int shade = classes == 1 ? length - 2 : entry * (length - 1) / (classes - 1);
        colouring.legend.push_back({"≤ " + (bySize ? formatBytes(limit) : counted(limit, "step")),
                                    {Swatch::Scale::Ramp, static_cast<std::uint8_t>(shade)}});
    }
    for (const Item& item : problem.items)
        colouring.entries.append(
            static_cast<std::uint8_t>(std::clamp((bitsOf(item) - least) / stride, 0, classes - 1)));
}

// A view that the document declares takes the colour of its base. Sharing that the options bring about changes none.
void colourViewsLikeBases(const Problem& problem, Colouring& colouring) {
    for (const ItemId item : problem.items.ids()) {
        const Tensor* tensor = tensorOf(problem, item);
        if (!tensor || !tensor->details->viewOf) continue;
        if (const auto base = findItem(problem, *tensor->details->viewOf))
            colouring.entries[item] = colouring.entries[*base];
    }
}

bool isAmount(ColourBy by) {
    return by == ColourBy::Size || by == ColourBy::Lifetime;
}

bool isOffered(const Problem& problem, ColourBy by) {
    if (by == ColourBy::Name) return !problem.capabilities.hasTrace;  // The names of a trace's blocks are made up.
    return isAmount(by) || anyHasGroup(problem, groupingOf(by));
}

}  // namespace

Colouring colourItems(const Problem& problem, ColourBy wanted, ColourKey key) {
    Colouring colouring{.key = std::move(key)};
    for (const ColourBy by : {ColourBy::Category, ColourBy::OpType, ColourBy::Name, ColourBy::Size, ColourBy::Lifetime,
                              ColourBy::Module, ColourBy::Source}) {
        if (isOffered(problem, by)) colouring.offered.push_back(by);
    }
    colouring.wanted = wanted;
    colouring.by = std::ranges::count(colouring.offered, wanted) > 0 ? wanted : colouring.offered.front();
    colouring.entries.reserve(problem.items.size());
    if (isAmount(colouring.by)) {
        colourByAmount(problem, colouring);
    } else if (colouring.by == ColourBy::Category) {
        colourByMemoryCategory(problem, colouring);
    } else if (colouring.by == ColourBy::Name) {
        colourByName(problem, colouring);
    } else {
        colourByCategory(problem, colouring);
    }
    if (problem.blocks.size() < problem.items.size()) colourViewsLikeBases(problem, colouring);
    return colouring;
}

}  // namespace stowage::ui
