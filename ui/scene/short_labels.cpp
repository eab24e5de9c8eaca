#include "ui/scene/short_labels.h"

#include "core/lower/grouping.h"

#include <algorithm>
#include <unordered_map>

namespace stowage::ui {
namespace {

// Returns the parts of a name that its short form leaves out, those nearest to the short form first. The names of fused
// operators, which TFLite appends after semicolons, come last.
std::vector<std::string_view> omittedParts(std::string_view name) {
    const std::string_view kept = shortName(name);
    const auto start = static_cast<std::size_t>(kept.data() - name.data());
    std::vector<std::string_view> parts;
    const auto split = [&parts](std::string_view text) {
        while (!text.empty()) {
            const std::string_view part = text.substr(0, text.find_first_of("/;"));
            if (!part.empty()) parts.push_back(part);
            text.remove_prefix(std::min(part.size() + 1, text.size()));
        }
    };
    split(name.substr(0, start));
    std::ranges::reverse(parts);
    split(name.substr(start + kept.size()));
    return parts;
}

struct Namesake {
    std::string* label = nullptr;
    std::vector<std::string_view> parts;
};

// Goes through the omitted parts, and puts each in which a group differs in front of that group's labels.
void tellApart(std::span<Namesake> namesakes) {
    constexpr std::size_t mostParts = 64;
    std::vector<std::span<Namesake>> groups{namesakes};
    for (std::size_t depth = 0; depth < mostParts && !groups.empty(); ++depth) {
        const auto partOf = [depth](const Namesake& each) {
            return depth < each.parts.size() ? each.parts[depth] : std::string_view();
        };
        for (std::span<Namesake> group : std::exchange(groups, {})) {
            std::ranges::sort(group, {}, partOf);
            const bool differs = partOf(group.front()) != partOf(group.back());
            for (const Namesake& each : group) {
                if (differs && !partOf(each).empty()) each.label->insert(0, std::string(partOf(each)) + '/');
            }
            while (!group.empty()) {
                const std::size_t alike = std::ranges::equal_range(group, partOf(group.front()), {}, partOf).size();
                if (alike > 1) groups.push_back(group.first(alike));
                group = group.subspan(alike);
            }
        }
    }
}

// Returns the positions of each label that occurs more than once.
std::vector<std::vector<std::size_t>> repeatsAmong(std::span<const std::string> labels) {
    std::unordered_map<std::string_view, std::vector<std::size_t>> positions;
    for (std::size_t position = 0; position < labels.size(); ++position)
        positions[labels[position]].push_back(position);
    std::vector<std::vector<std::size_t>> repeats;
    for (auto& entry : positions) {
        if (entry.second.size() > 1) repeats.push_back(std::move(entry.second));
    }
    return repeats;
}

}  // namespace

std::vector<std::string> shortLabelsOf(std::span<const std::string> names) {
    std::vector<std::string> labels;
    labels.reserve(names.size());
    for (const std::string& name : names) labels.emplace_back(shortName(name));

    for (const auto& repeat : repeatsAmong(labels)) {
        std::vector<Namesake> namesakes;
        namesakes.reserve(repeat.size());
        for (const std::size_t position : repeat)
            namesakes.push_back({&labels[position], omittedParts(names[position])});
        tellApart(namesakes);
    }
    for (const auto& repeat : repeatsAmong(labels)) {
        for (const std::size_t position : repeat) labels[position] = names[position];
    }
    return labels;
}

std::vector<std::string> shortLabelsOf(const Problem& problem) {
    const auto isLong = [](const Tensor& tensor) { return shortName(tensor.name).size() < tensor.name.size(); };
    if (!problem.graph.tensors.any(isLong)) return {};
    std::vector<std::string> names;
    names.reserve(problem.items.size());
    for (const ItemId item : problem.items.ids()) names.push_back(nameOf(problem, item));
    return shortLabelsOf(names);
}

std::string abbreviated(std::string_view label, std::size_t letters) {
    std::string brief;
    std::size_t wordLength = 0;
    bool followsSmallLetter = false;
    for (const char c : label) {
        const bool isSmall = c >= 'a' && c <= 'z';
        const bool isCapital = c >= 'A' && c <= 'Z';
        if (isCapital && followsSmallLetter) wordLength = 0;
        wordLength = isSmall || isCapital ? wordLength + 1 : 0;
        followsSmallLetter = isSmall;
        if (wordLength <= letters) brief += c;
    }
    return brief;
}

}  // namespace stowage::ui
