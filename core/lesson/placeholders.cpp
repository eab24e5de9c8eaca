#include "core/lesson/marking.h"
#include "core/lower/grouping.h"
#include "core/trace/allocator_state.h"
#include "core/verify/verdict.h"

namespace stowage {
namespace {

struct Query {
    const LessonPage& page;
    const LearnerState& learner;
    std::string_view subject;  // The text after the colon, such as a tensor's name.

    const Problem& problem() const { return learner.solution.problem(); }
    std::optional<AllocatorState> allocator() const { return allocatorStateAt(problem(), learner.step); }
};

using Value = std::optional<std::int64_t>;

struct Placeholder {
    std::string_view name;
    Value (*evaluate)(const Query&);
    bool isCount = false;
};

Value totalOf(const Query& query) {
    if (query.subject.empty()) return footprintOf(query.learner.solution);
    const auto total = query.learner.totals.find(query.subject);
    return total == query.learner.totals.end() ? std::nullopt : Value(total->second);
}

Value sizeOfSubject(const Query& query) {
    for (const Tensor& tensor : query.problem().graph.tensors) {
        if (tensor.name == query.subject) return sizeOf(tensor);
    }
    return std::nullopt;
}

Value liveBytesOfCategory(const Query& query) {
    const auto category = memoryCategoryWords.parse(query.subject);
    if (!category) return std::nullopt;
    Bytes sum = 0;
    for (const BlockId id : blocksLiveAt(query.problem(), query.learner.step)) {
        const Block& block = query.problem().blocks[id];
        if (memoryCategoryOf(query.problem(), block.owner) == category) sum += block.size;
    }
    return sum;
}

Value requestOfSubject(const Query& query) {
    if (!query.learner.run) return std::nullopt;
    for (const ScriptRequest& request : query.learner.run->script().requests) {
        if (request.size && request.name == query.subject) return request.size;
    }
    return std::nullopt;
}

template <Bytes SpaceUsage::* measure>
Value usageAtEnd(const Query& query) {
    const ScriptRun* run = query.learner.run;
    return run ? Value(run->stateAt(run->moments().size()).usage.*measure) : std::nullopt;
}

Value goalOf(const Query& query) {
    const auto& task = query.page.task;
    if (!task) return std::nullopt;
    return task->mostTotal ? task->mostTotal : task->mostPeak;
}

constexpr auto placeholders = std::to_array<Placeholder>({
    {"total", totalOf},
    {"size", sizeOfSubject},
    {"category", liveBytesOfCategory},
    {"goal", goalOf},
    {"peak", [](const Query& q) -> Value { return q.problem().live.peak; }},
    {"bound", [](const Query& q) { return leastMemoryOf(q.learner.solution); }},
    {"head", [](const Query& q) -> Value { return q.learner.solution.total(); }},
    {"tail",
     [](const Query& q) {
         return wholeArenaOf(q.problem()) ? Value(q.problem().runtime->tail().total()) : std::nullopt;
     }},
    {"peak_step", [](const Query& q) -> Value { return q.problem().live.peakStep; }, true},
    {"arenas", [](const Query& q) -> Value { return std::ssize(q.learner.solution.plan().arenas); }, true},
    {"live", [](const Query& q) -> Value { return q.problem().live.at(q.learner.step); }},
    {"reserved", [](const Query& q) { return q.allocator() ? Value(q.allocator()->reserved) : std::nullopt; }},
    {"free", [](const Query& q) { return q.allocator() ? Value(q.allocator()->free) : std::nullopt; }},
    {"largest_free", [](const Query& q) { return q.allocator() ? q.allocator()->largestFree : std::nullopt; }},
    {"request", requestOfSubject},
    {"space_reserved", usageAtEnd<&SpaceUsage::reserved>},
    {"space_free", usageAtEnd<&SpaceUsage::free>},
    {"space_largest_free", usageAtEnd<&SpaceUsage::largestFree>},
    {"space_wasted", usageAtEnd<&SpaceUsage::wasted>},
    {"buddy_free", usageAtEnd<&SpaceUsage::free>},
    {"buddy_largest_free", usageAtEnd<&SpaceUsage::largestFree>},
    {"buddy_wasted", usageAtEnd<&SpaceUsage::wasted>},
});

constexpr std::string_view openedPrefix = "opened_";

// Replaces each placeholder by what `quote` returns for it, its subject, and whether it has the prefix.
template <class Quote>
Result<std::string> substituted(std::string_view text, Quote quote) {
    std::string result;
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        if (text.substr(open).starts_with("{{")) {
            result.append(text.substr(0, open + 1));
            text.remove_prefix(open + 2);
            continue;
        }
        const std::size_t close = text.find('}', open);
        const std::string_view written = text.substr(open + 1, close - open - 1);
        const bool asOpened = written.starts_with(openedPrefix);
        const std::string_view inside = written.substr(asOpened ? openedPrefix.size() : 0);
        const std::size_t colon = std::min(inside.find(':'), inside.size());
        const auto* placeholder = std::ranges::find(placeholders, inside.substr(0, colon), &Placeholder::name);
        if (placeholder == placeholders.end() || close == std::string_view::npos) {
            std::vector<std::string> names(placeholders.size());
            std::ranges::transform(placeholders, names.begin(), &Placeholder::name);
            return fail("{} is no figure; in braces there can be {}", inQuotes(written),
                        listed(names, "or", names.size()));
        }
        const std::string_view subject = inside.substr(std::min(colon + 1, inside.size()));
        if (placeholder->evaluate == totalOf && !subject.empty() && !findPlanner(subject))
            return fail(findPlanner(subject).error());
        result.append(text.substr(0, open)).append(quote(*placeholder, subject, asOpened));
        text.remove_prefix(close + 1);
    }
    return result.append(text);
}

}  // namespace

Status checkPlaceholders(std::string_view text) {
    return substituted(text, [](const Placeholder&, std::string_view, bool) { return ""; }).map([](const std::string&) {
    });
}

bool quotesOpenedState(const Lesson& lesson) {
    return std::ranges::any_of(lesson.pages, [](const LessonPage& page) {
        const std::string words = page.text + (page.task ? page.task->text + page.task->done : "");
        return words.find(openedPrefix) != std::string::npos;
    });
}

std::vector<std::string> unknownPlaceholders(std::string_view text, const LessonPage& page,
                                             const LearnerState& learner) {
    std::vector<std::string> unknown;
    std::ignore = substituted(text, [&](const Placeholder& placeholder, std::string_view subject, bool /*asOpened*/) {
        if (!placeholder.evaluate({page, learner, subject}))
            unknown.push_back(fmt::format("{}{}{}", placeholder.name, subject.empty() ? "" : ":", subject));
        return "";
    });
    return unknown;
}

std::string fillPlaceholders(std::string_view text, const LessonPage& page, const LearnerState& learner) {
    const auto quote = [&](const Placeholder& placeholder, std::string_view subject, bool asOpened) -> std::string {
        const LearnerState* state = asOpened ? learner.opened : &learner;
        const auto value = state ? placeholder.evaluate({page, *state, subject}) : std::nullopt;
        if (!value) return "…";
        if (placeholder.isCount) return groupDigits(*value);
        std::string size = formatBytes(*value);
        return size.replace(size.find(' '), 1, "\u00A0");  // A number stays on the line of its unit.
    };
    return substituted(text, quote).value_or(std::string(text));
}

}  // namespace stowage
