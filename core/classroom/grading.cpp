#include "core/classroom/grading.h"

namespace stowage {

Result<Grader> Grader::forLesson(Lesson lesson, const std::string& lessonPath) {
    Grader grader;
    for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
        if (!lesson.pages[page].task) continue;
        auto given = openPage(lesson, page, lessonPath);
        if (!given) return fail("page {}: {}", page + 1, given.error().message);
        grader.m_given.emplace(page, std::move(*given));
    }
    if (grader.m_given.empty()) return fail("the lesson has no task to mark");
    grader.m_lesson = std::move(lesson);
    return grader;
}

std::vector<std::size_t> Grader::taskPages() const {
    std::vector<std::size_t> pages;
    pages.reserve(m_given.size());
    for (const auto& entry : m_given) pages.push_back(entry.first);
    return pages;
}

Result<std::vector<TaskMark>> Grader::grade(Import work) const {
    std::vector<TaskMark> marks;
    const auto* saved = std::get_if<Lesson>(&work);
    if (!saved) {
        const Result<PageContent> content = contentOf(std::move(work));
        if (!content) return fail(content.error());
        for (const std::size_t page : taskPages())
            marks.push_back(markPage(page, content, {.step = m_lesson.pages[page].step}));
        return marks;
    }
    for (const std::size_t page : taskPages()) {
        const auto entry = saved->work.find(page);
        if (entry == saved->work.end()) {
            marks.push_back({page, false, "It was not attempted."});
            continue;
        }
        const std::string& json = entry->second.content;
        const auto read = [](Import import) { return contentOf(std::move(import)); };
        marks.push_back(markPage(page, json.empty() ? m_given.at(page) : readBytes(json, "its work").and_then(read),
                                 entry->second));
    }
    return marks;
}

TaskMark Grader::markPage(std::size_t page, const Result<PageContent>& content, const PageWork& work) const {
    const PageContent& given = m_given.at(page);
    TaskMark result{.page = page};
    if (content && content->script.has_value() != given.script.has_value())
        return {page, false, given.script ? "It needs a script." : "It needs a document."};
    const Status marked = content.and_then([&](const PageContent& handedIn) {
        return withLearnerState(given, handedIn, work, [&](const LearnerState& learner) {
            const Marking marking = mark(*m_lesson.pages[page].task, learner);
            result.done = marking.done;
            if (!marking.done) result.why = marking.objection.empty() ? marking.shortfall : marking.objection;
        });
    });
    if (!marked) result.why = fmt::format("It cannot be planned: {}.", marked.error().message);
    return result;
}

}  // namespace stowage
