#pragma once

#include "core/lesson/lesson.h"

namespace stowage {

// Lists what would fail in class, each as "page N: …": a file that does not open, a step or a name that does not exist,
// a task that is done at the start, and a task that provably cannot be done with the changes that it allows.
std::vector<std::string> checkLesson(const Lesson& lesson, const std::string& lessonPath);

}  // namespace stowage
