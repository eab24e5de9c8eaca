#include "core/io/json/json_fields.h"
#include "core/io/json/options_json.h"
#include "core/lesson/marking.h"

#include <fmt/ranges.h>

namespace stowage {
namespace {

// Reads one string, or a list of paragraphs.
std::string asLessonText(const Json& value) {
    std::string prose = value.is_array() ? fmt::to_string(fmt::join(asListOf(value, asText), "\n\n")) : asText(value);
    orReject(checkPlaceholders(prose));
    return prose;
}

Options asOptions(const Json& object) {
    Options options;
    for (const auto& [key, value] : asObject(object)) {
        if (!readOption({key, value}, options)) reject("{} is not an option", inQuotes(key));
    }
    return options;
}

AllowedChange asAllowedChange(const Json& value) {
    return asKeyword(value, allowedChangeWords);
}

constexpr auto taskRules = std::to_array<FieldRule<LessonTask>>({
    {"text", [](LessonTask& t, const Json& v) { t.text = asLessonText(v); }},
    {"done", [](LessonTask& t, const Json& v) { t.done = asLessonText(v); }},
    {"allow", [](LessonTask& t, const Json& v) { t.allowed = asListOf(v, asAllowedChange); }},
    {"changed_at_most", [](LessonTask& t, const Json& v) { t.mostChanged = asSize(v); }},
    {"total_at_most", [](LessonTask& t, const Json& v) { t.mostTotal = asSize(v); }},
    {"peak_at_most", [](LessonTask& t, const Json& v) { t.mostPeak = asSize(v); }},
    {"planner", [](LessonTask& t, const Json& v) { t.planner = orReject(findPlanner(asText(v)))->id; }},
    {"select", [](LessonTask& t, const Json& v) { t.selected = asText(v); }},
    {"at_peak", [](LessonTask& t, const Json& v) { t.atPeak = asFlag(v); }},
    {"serve", [](LessonTask& t, const Json& v) { t.served = asText(v); }},
    {"placed", [](LessonTask& t, const Json& v) { t.placed = asFlag(v); }},
    {"derived", [](LessonTask& t, const Json& v) { t.derived = asFlag(v); }},
    {"predicted", [](LessonTask& t, const Json& v) { t.predicted = asSize(v); }},
});

constexpr auto pageRules = std::to_array<FieldRule<LessonPage>>({
    {"sample", [](LessonPage& p, const Json& v) { p.sample = asText(v); }},
    {"file", [](LessonPage& p, const Json& v) { p.file = asText(v); }},
    {"content", [](LessonPage& p, const Json& v) { p.content = Json(asObject(v)).dump(); }},
    {"options", [](LessonPage& p, const Json& v) { p.options = asOptions(v); }},
    {"view", [](LessonPage& p, const Json& v) { p.view = lessonViews[orReject(findKeyword(lessonViews, asText(v)))]; }},
    {"step", [](LessonPage& p, const Json& v) { p.step = asSize(v); }},
    {"request", [](LessonPage& p, const Json& v) { p.request = asSize(v); }},
    {"text", [](LessonPage& p, const Json& v) { p.text = asLessonText(v); }},
    {"task", [](LessonPage& p, const Json& v) { p.task = asStruct(v, taskRules); }},
});

// Reads [turn] for a turn that was skipped, [turn, null] for "no free block", or [turn, segment, offset].
Guesses asGuesses(const Json& list) {
    Guesses guesses;
    for (const Json& entry : asList(list)) {
        const std::size_t size = asList(entry).size();
        if (size == 0 || size > 3 || (size == 2 && !entry[1].is_null()))
            reject("each must be [turn, segment, offset], [turn, null] or [turn]");
        std::optional<Guess>& guess = guesses[asSize(entry[0])];
        if (size == 2) guess = Guess();
        if (size == 3) guess = Guess{static_cast<std::uint32_t>(asSize(entry[1])), asSize(entry[2])};
    }
    return guesses;
}

struct NumberedWork : PageWork {
    std::size_t page = 0;
};

constexpr auto workRules = std::to_array<FieldRule<NumberedWork>>({
    {"page", [](NumberedWork& w, const Json& v) { w.page = asSize(v); }},
    {"content", [](NumberedWork& w, const Json& v) { w.content = Json(asObject(v)).dump(); }},
    {"selected", [](NumberedWork& w, const Json& v) { w.selected = asListOf(v, asText); }},
    {"step", [](NumberedWork& w, const Json& v) { w.step = asSize(v); }},
    {"guesses", [](NumberedWork& w, const Json& v) { w.guesses = asGuesses(v); }},
});

void readProgress(const Json& progress, Lesson& lesson) {
    const auto indexOfPage = [&](std::size_t number) {
        if (number < 1 || number > lesson.pages.size()) reject("there is no page {}", number);
        return number - 1;
    };
    for (const auto& [key, value] : asObject(progress)) {
        if (key != "page" && key != "work") reject("{} is not known", inQuotes(key));
    }
    lesson.currentPage = indexOfPage(asSize(progress.value("page", Json(1))));
    const Json entries = progress.value("work", Json::array());
    for (const Json& entry : asList(entries)) {
        const NumberedWork work = asStruct(entry, workRules);
        lesson.work[indexOfPage(work.page)] = static_cast<const PageWork&>(work);
    }
}

void checkPage(const LessonPage& page, bool isFirst) {
    if (std::ranges::count(std::array{page.sample.empty(), page.file.empty(), page.content.empty()}, false) > 1)
        reject("it can open only one of 'sample', 'file' and 'content'");
    if (!page.opensSomething() && (isFirst || page.options != Options()))
        reject("it needs a 'sample', a 'file' or 'content' to open");
    if (page.task && !page.task->hasCheck()) reject("task: it has nothing to check, such as 'total_at_most'");
}

}  // namespace

Import readLessonJson(std::string_view text, const ReadContext& context) {
    Lesson lesson;
    Json progress;
    const auto readPage = [&](JsonRecord record) {
        atPlace([&] { return fmt::format("page {}", lesson.pages.size() + 1); },
                [&] {
                    LessonPage page;
                    for (const JsonField& field : record) {
                        if (!readField(pageRules, field, page)) reject("{} is not known", inQuotes(field.key));
                    }
                    checkPage(page, lesson.pages.empty());
                    lesson.pages.push_back(std::move(page));
                });
    };
    const auto readMember = [&](const JsonField& field) {
        if (field.key == "title") lesson.title = asText(field.value);
        if (field.key == "summary") lesson.summary = asText(field.value);
        if (field.key == "progress") progress = field.value;
    };
    streamJson(text, {.records = {{"pages", readPage}}, .member = readMember}, context);
    if (lesson.pages.empty()) reject("a lesson needs 'pages'");
    if (!progress.is_null()) atPlace([] { return "progress"; }, [&] { readProgress(progress, lesson); });
    return lesson;
}

}  // namespace stowage
