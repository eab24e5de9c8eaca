#pragma once

#include "core/io/import.h"
#include "core/lesson/marking.h"

// Opens the pages of a lesson, and marks work on them, without a window.
namespace stowage {

// What a page opens, or what a learner has made of it. Beside a script, the document is blank.
struct PageContent {
    Document document;
    std::optional<Script> script;
};

Result<PageContent> contentOf(Import import, const Options& overrides = {});

// `lessonPath` is where the lesson was read from.
Result<PageContent> openPage(const Lesson& lesson, std::size_t page, const std::string& lessonPath);

// Plans or runs the content, and gives `use` the state that the window would have. The content of `work` is ignored.
Status withLearnerState(const PageContent& given, const PageContent& content, const PageWork& work,
                        const std::function<void(const LearnerState&)>& use);

}  // namespace stowage
