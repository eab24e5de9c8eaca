#include "app/cli/lesson_commands.h"

#include "app/cli/text_table.h"
#include "core/classroom/grading.h"
#include "core/classroom/lesson_check.h"
#include "core/io/atomic_file.h"
#include "core/io/csv/csv_text.h"
#include "core/io/export.h"
#include "core/io/json/json_writer.h"

#include <iostream>

namespace stowage {
namespace {

// A file that cannot be read has no marks, and does not keep the others from being marked.
struct GradedWork {
    std::string file;
    Result<std::vector<TaskMark>> marks;

    std::size_t done() const { return marks ? std::ranges::count(*marks, true, &TaskMark::done) : 0; }

    std::string remarks() const {
        if (!marks) return marks.error().message;
        std::string text;
        for (const TaskMark& mark : *marks) {
            if (!mark.done) text += fmt::format("{}Page {}: {}", text.empty() ? "" : " ", mark.page + 1, mark.why);
        }
        return text;
    }
};

void writeGradesJson(std::span<const GradedWork> grades, std::size_t tasks, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.objects("work", grades, [&](const GradedWork& work) {
            json.field("file", work.file);
            json.field("done", work.done());
            json.field("of", tasks);
            if (!work.marks) json.field("error", work.marks.error().message);
            json.key("tasks").list(work.marks.value_or(std::vector<TaskMark>()), [&](const TaskMark& mark) {
                json.object([&] {
                    json.field("page", mark.page + 1);
                    json.field("done", mark.done);
                    json.fieldUnless("why", mark.why);
                });
            });
        });
    });
}

void writeGradesCsv(std::span<const GradedWork> grades, std::span<const std::size_t> pages, std::ostream& out) {
    out << "file,done,of";
    for (const std::size_t page : pages) out << ",page " << page + 1;
    out << ",remarks\n";
    for (const GradedWork& work : grades) {
        out << fmt::format("{},{},{}", asCsvCell(work.file), work.done(), pages.size());
        for (std::size_t task = 0; task < pages.size(); ++task)
            out << (work.marks && (*work.marks)[task].done ? ",1" : ",0");
        out << ',' << asCsvCell(work.remarks()) << '\n';
    }
}

Status checkGradesOutput(const CliArguments& arguments) {
    if (arguments.output.empty()) return {};
    if (!lowerCased(arguments.output).ends_with(".csv"))
        return fail("{}: the marks are a table, so the name must end in .csv", printable(arguments.output));
    Status spared = checkNotInput(arguments.file, arguments.output);
    for (const std::string& file : arguments.work)
        spared = spared.and_then([&] { return checkNotInput(file, arguments.output); });
    return spared;
}

}  // namespace

ExitCode reportOnLesson(const Lesson& lesson, const std::string& path) {
    const std::vector<std::string> findings = checkLesson(lesson, path);
    for (const std::string& finding : findings) std::cout << displayPath(path) << ": " << finding << '\n';
    if (!findings.empty()) return ExitCode::DoesNotHold;
    std::cout << fmt::format("{}: no faults found in {}\n", displayPath(path), counted(lesson.pages.size(), "page"));
    return ExitCode::Done;
}

Result<ExitCode> runGradeCommand(const CliArguments& arguments) {
    auto import = checkGradesOutput(arguments).and_then([&] { return readFile(arguments.file); });
    if (!import) return fail(import.error());
    auto* lesson = std::get_if<Lesson>(&*import);
    const auto grader = lesson ? Grader::forLesson(std::move(*lesson), arguments.file)
                               : fail("this is not a lesson; the lesson comes before the work");
    if (!grader) return fail(grader.error().within(displayPath(arguments.file)));

    const std::vector<std::size_t> pages = grader->taskPages();
    std::vector<GradedWork> grades;
    std::vector<TextRow> rows;
    for (const std::string& file : arguments.work) {
        const GradedWork& work = grades.emplace_back(
            file, readFile(file).and_then([&](Import handedIn) { return grader->grade(std::move(handedIn)); }));
        rows.push_back(
            {displayPath(file), fmt::format("{} of {}", work.done(), pages.size()), printable(work.remarks())});
    }
    if (!arguments.output.empty()) {
        const Status written =
            writeFileAtomically(arguments.output, [&](std::ostream& out) { writeGradesCsv(grades, pages, out); });
        if (!written) return fail(written.error());
    }
    if (arguments.json) {
        writeGradesJson(grades, pages.size(), std::cout);
    } else {
        std::cout << formatTable(rows, "<><");
    }
    const bool areComplete =
        std::ranges::all_of(grades, [&](const GradedWork& work) { return work.done() == pages.size(); });
    return areComplete ? ExitCode::Done : ExitCode::DoesNotHold;
}

Result<ExitCode> runExerciseCommand(const CliArguments& arguments) {
    const Exercise exercise = makeExercise(arguments.exercise, arguments.search.seed);
    if (!arguments.answer.empty() && arguments.answer == arguments.output)
        return fail("the exercise and its answer need two files");
    Status written;
    if (arguments.output.empty()) writeLessonJson(exercise.lesson, std::cout);
    if (!arguments.output.empty()) written = saveLesson(exercise.lesson, arguments.output);
    if (written && !arguments.answer.empty()) written = saveLesson(exercise.answer, arguments.answer);
    return written.map([] { return ExitCode::Done; });
}

}  // namespace stowage
