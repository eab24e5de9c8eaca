#include "core/trace/allocator_state.h"
#include "core/lesson/marking.h"

namespace stowage {
namespace {

struct Question {
    const LessonPage& page;
    const LearnerState& learner;
    std::string_view subject;  // What follows the colon.

    const Problem& problem() const { return learner.solution.problem(); }
    std::optional<AllocatorState> allocator() const { return allocatorStateAt(problem(), learner.step); }
    BuddyState buddy() const { return {learner.run, learner.run.moments().size()}; }
    Bytes unit() const { return Bytes{1} << learner.run.config().logMin; }
};

using Answer = std::optional<std::int64_t>;

struct Placeholder {
    std::string_view name;
    Answer (*answer)(const Question&);
    bool isCount = false;
};

Answer totalOf(const Question& question) {
    if (question.subject.empty()) return question.learner.solution.total();
    const auto total = question.learner.totals.find(question.subject);
    return total == question.learner.totals.end() ? std::nullopt : Answer(total->second);
}

Answer sizeOfSubject(const Question& question) {
    for (const Tensor& tensor : question.problem().graph.tensors) {
        if (tensor.name == question.subject) return sizeOf(tensor);
    }
    return std::nullopt;
}

Answer requestOfSubject(const Question& question) {
    for (const BuddyRequest& request : question.learner.run.script().requests) {
        if (request.size && request.name == question.subject) return request.size;
    }
    return std::nullopt;
}

Answer goalOf(const Question& question) {
    const auto& task = question.page.task;
    if (!task) return std::nullopt;
    return task->mostTotal ? task->mostTotal : task->mostPeak;
}

constexpr auto figures = std::to_array<Placeholder>({
    {"total", totalOf},
    {"size", sizeOfSubject},
    {"goal", goalOf},
    {"peak", [](const Question& q) -> Answer { return q.problem().live.peak; }},
    {"bound", [](const Question& q) -> Answer { return q.learner.solution.lowerBound(); }},
    {"peak_step", [](const Question& q) -> Answer { return q.problem().live.peakStep; }, true},
    {"arenas", [](const Question& q) -> Answer { return std::ssize(q.learner.solution.plan().arenas); }, true},
    {"live", [](const Question& q) -> Answer { return q.problem().live.at(q.learner.step); }},
    {"reserved", [](const Question& q) { return q.allocator() ? Answer(q.allocator()->reserved) : std::nullopt; }},
    {"free", [](const Question& q) { return q.allocator() ? Answer(q.allocator()->free) : std::nullopt; }},
    {"largest_free", [](const Question& q) { return q.allocator() ? q.allocator()->largestFree : std::nullopt; }},
    {"request", requestOfSubject},
    {"buddy_free", [](const Question& q) -> Answer { return q.buddy().free * q.unit(); }},
    {"buddy_largest_free", [](const Question& q) -> Answer { return q.buddy().largestFree * q.unit(); }},
    {"buddy_wasted", [](const Question& q) -> Answer { return q.buddy().wasted; }},
});

// Replaces each figure by what `quote` says of it and its subject.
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
        const std::string_view inside = text.substr(open + 1, close - open - 1);
        const std::size_t colon = std::min(inside.find(':'), inside.size());
        const auto* figure = std::ranges::find(figures, inside.substr(0, colon), &Placeholder::name);
        if (figure == figures.end() || close == std::string_view::npos) {
            std::vector<std::string> names(figures.size());
            std::ranges::transform(figures, names.begin(), &Placeholder::name);
            return fail("{} is no figure; in braces there can be {}", inQuotes(inside),
                        listed(names, "or", names.size()));
        }
        const std::string_view subject = inside.substr(std::min(colon + 1, inside.size()));
        if (figure->answer == totalOf && !subject.empty() && !findPlanner(subject))
            return fail(findPlanner(subject).error());
        result.append(text.substr(0, open)).append(quote(*figure, subject));
        text.remove_prefix(close + 1);
    }
    return result.append(text);
}

}  // namespace

Status checkPlaceholders(std::string_view text) {
    return substituted(text, [](const Placeholder&, std::string_view) { return ""; }).map([](const std::string&) {});
}

std::string fillPlaceholders(std::string_view text, const LessonPage& page, const LearnerState& learner) {
    const auto quote = [&](const Placeholder& figure, std::string_view subject) -> std::string {
        const Answer answer = figure.answer({page, learner, subject});
        if (!answer) return "…";
        if (figure.isCount) return groupDigits(*answer);
        std::string size = formatBytes(*answer);
        return size.replace(size.find(' '), 1, "\u00A0");  // A number stays on the line of its unit.
    };
    return substituted(text, quote).value_or(std::string(text));
}

}  // namespace stowage
