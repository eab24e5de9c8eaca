#pragma once

#include "core/classroom/pages.h"

namespace stowage {

struct TaskMark {
    std::size_t page = 0;
    bool done = false;
    std::string why;  // Says why the task is not done.
};

// Marks work by the checks of the teacher's lesson, whatever checks a saved lesson may have itself.
class Grader {
public:
    static Result<Grader> forLesson(Lesson lesson, const std::string& lessonPath);

    std::vector<std::size_t> taskPages() const;

    // A saved lesson has work for each page. A document or a script is tried on every task.
    Result<std::vector<TaskMark>> grade(Import work) const;

private:
    Grader() = default;

    TaskMark markPage(std::size_t page, const Result<PageContent>& content, const PageWork& work) const;

    Lesson m_lesson;
    std::map<std::size_t, PageContent> m_given;  // There is one for each page that has a task.
};

}  // namespace stowage
