#include "ui/scene/search.h"

#include "core/base/typed_number.h"
#include "core/lower/grouping.h"

namespace stowage::ui {
namespace {

bool containsIgnoringCase(std::string_view text, std::string_view lowerCase) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    return !std::ranges::search(text, lowerCase, {}, lower).empty();
}

// Marks each stack with a frame such as "project/train.py:52 log_loss" that contains the text.
IdVector<StackId, bool> stacksContaining(const Trace& trace, std::string_view lowerCase) {
    IdVector<FrameId, bool> frames;
    for (const Frame& frame : trace.frames)
        frames.append(containsIgnoringCase(fmt::format("{}:{} {}", frame.file, frame.line, frame.function), lowerCase));
    IdVector<StackId, bool> stacks;
    for (const CallStack& stack : trace.stacks)
        stacks.append(std::ranges::any_of(stack, [&](FrameId frame) -> bool { return frames[frame]; }));
    return stacks;
}

// Counts, for each step, the annotations around it whose names contain the text.
Profile annotationsContaining(const Trace& trace, std::string_view lowerCase) {
    std::vector<Lifetime> ranges;
    for (const auto& [name, steps] : trace.annotations) {
        if (containsIgnoringCase(name, lowerCase)) ranges.push_back(steps);
    }
    return sumOverSteps(ranges, std::vector<Bytes>(ranges.size(), 1));
}

// Tests where an item comes from: its call stack, labels, category, source line, module and operator.
class OriginMatcher {
public:
    OriginMatcher(const Problem& problem, std::string_view lowerCase)
        : m_problem(problem),
          m_wanted(lowerCase),
          m_stacks(stacksContaining(*problem.document.trace, lowerCase)),
          m_annotated(annotationsContaining(*problem.document.trace, lowerCase)) {}

    bool operator()(ItemId item) const {
        const auto isWanted = [this](std::string_view text) { return containsIgnoringCase(text, m_wanted); };
        const Tensor* tensor = tensorOf(m_problem, item);
        if (tensor && tensor->details->stack && m_stacks[*tensor->details->stack]) return true;
        if (tensor && std::ranges::any_of(tensor->details->labels, isWanted)) return true;
        if (m_annotated.at(m_problem.items[item].life.first) > 0) return true;
        if (m_problem.capabilities.hasPhases && m_wanted == groupOf(m_problem, item, GroupBy::Category)) return true;
        return std::ranges::any_of(std::array{GroupBy::Source, GroupBy::Module, GroupBy::OpType},
                                   [&](GroupBy by) { return isWanted(groupOf(m_problem, item, by)); });
    }

private:
    const Problem& m_problem;
    std::string_view m_wanted;
    IdVector<StackId, bool> m_stacks;
    Profile m_annotated;
};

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

    const OriginMatcher comesFromMatch(problem, wanted);

    enum Rank : std::uint8_t { ExactName, Offset, PartOfName, Producer, Source, RankCount };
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
        } else if (comesFromMatch(item)) {
            found[Source].push_back(item);
        }
    }
    std::vector<ItemId> matches;
    for (const auto& items : found) matches.insert(matches.end(), items.begin(), items.end());
    return matches;
}

}  // namespace stowage::ui
