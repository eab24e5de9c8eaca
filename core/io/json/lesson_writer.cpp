#include "core/io/export.h"
#include "core/io/json/options_json.h"

namespace stowage {
namespace {

void writeTask(JsonWriter& json, const LessonTask& task) {
    json.field("text", task.text);
    if (!task.allowed.empty())
        json.key("allow").list(task.allowed, [&](AllowedChange change) { json.value(allowedChangeWords[change]); });
    json.field("changed_at_most", task.mostChanged);
    json.field("total_at_most", task.mostTotal);
    json.field("peak_at_most", task.mostPeak);
    json.field("planner", task.planner);
    json.field("select", task.selected);
    json.fieldUnless("at_peak", task.atPeak);
    json.field("serve", task.served);
    json.fieldUnless("placed", task.placed);
    json.fieldUnless("derived", task.derived);
    json.field("predicted", task.predicted);
    json.fieldUnless("done", task.done);
}

void writePage(JsonWriter& json, const LessonPage& page) {
    json.field("text", page.text);
    if (page.task) json.key("task").object([&] { writeTask(json, *page.task); });
    json.field("view", page.view);
    json.field("step", page.step);
    json.field("request", page.request);
    if (page.options != Options()) json.key("options").object([&] { writeOptions(json, page.options); });
    json.fieldUnless("sample", page.sample);
    json.fieldUnless("file", page.file);
    if (!page.content.empty()) json.key("content").raw(trimmed(page.content));
}

void writeGuess(JsonWriter& json, std::size_t turn, const std::optional<Guess>& guess) {
    if (guess && guess->offset) {
        json.raw(fmt::format("[{}, {}, {}]", turn, guess->segment, *guess->offset));
    } else {
        json.raw(fmt::format("[{}{}]", turn, guess ? ", null" : ""));
    }
}

void writeProgress(JsonWriter& json, const Lesson& lesson) {
    json.field("page", lesson.currentPage + 1);
    json.objects("work", lesson.work, [&](const auto& entry) {
        const PageWork& work = entry.second;
        json.field("page", entry.first + 1);
        json.fieldUnless("selected", work.selected);
        json.field("step", work.step);
        if (!work.guesses.empty())
            json.key("guesses").list(work.guesses,
                                     [&](const auto& each) { writeGuess(json, each.first, each.second); });
        if (!work.content.empty()) json.key("content").raw(trimmed(work.content));
    });
}

}  // namespace

void writeLessonJson(const Lesson& lesson, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.field("format", lessonFormatName);
        json.field("version", lessonVersion);
        json.field("title", lesson.title);
        if (!lesson.summary.empty()) json.field("summary", lesson.summary);
        json.key("pages").list(lesson.pages,
                               [&](const LessonPage& page) { json.onLines().object([&] { writePage(json, page); }); });
        if (!lesson.work.empty() || lesson.currentPage > 0)
            json.key("progress").onLines().object([&] { writeProgress(json, lesson); });
    });
}

}  // namespace stowage
