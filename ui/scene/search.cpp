#include "ui/scene/search.h"

#include "core/base/typed_number.h"

namespace stowage::ui {
namespace {

bool containsIgnoringCase(std::string_view text, std::string_view lowerCase) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    return !std::ranges::search(text, lowerCase, {}, lower).empty();
}

}  // namespace

std::vector<ItemId> search(const Scene& scene, std::string_view query) {
    const std::string wanted = lowerCased(trimmed(query));
    if (wanted.empty()) return {};
    const auto offset = parseSize(wanted.substr(wanted.starts_with('@') ? 1 : 0));
    const Problem& problem = scene.problem();
    const auto holdsOffset = [&](ItemId item) {
        const Box box = scene.boxOf(item);
        return box.offset <= *offset && *offset < box.offset + box.size;
    };
    const auto isMadeByMatch = [&](ItemId item) {
        const auto producer = producerOf(problem, item);
        const Op* op = producer ? &problem.graph.ops[*producer] : nullptr;
        return op && (containsIgnoringCase(op->name, wanted) || containsIgnoringCase(op->type, wanted));
    };

    enum Rank : std::uint8_t { ExactName, Offset, PartOfName, Producer, RankCount };
    std::array<std::vector<ItemId>, RankCount> found;
    for (const ItemId item : problem.items.ids()) {
        const std::string name = nameOf(problem, item);
        const bool named = containsIgnoringCase(name, wanted);
        if (named && name.size() == wanted.size()) {
            found[ExactName].push_back(item);
        } else if (offset && holdsOffset(item)) {
            found[Offset].push_back(item);
        } else if (named) {
            found[PartOfName].push_back(item);
        } else if (isMadeByMatch(item)) {
            found[Producer].push_back(item);
        }
    }
    std::vector<ItemId> matches;
    for (const auto& items : found) matches.insert(matches.end(), items.begin(), items.end());
    return matches;
}

}  // namespace stowage::ui
