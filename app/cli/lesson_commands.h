#pragma once

#include "app/arguments.h"

// The commands for teachers.
namespace stowage {

// Prints what would fail in class.
ExitCode reportOnLesson(const Lesson& lesson, const std::string& path);

Result<ExitCode> runGradeCommand(const CliArguments& arguments);
Result<ExitCode> runExerciseCommand(const CliArguments& arguments);

}  // namespace stowage
