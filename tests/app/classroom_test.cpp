#include "core/classroom/exercises.h"
#include "core/classroom/grading.h"
#include "core/classroom/lesson_check.h"
#include "core/io/export.h"
#include "core/model/graph_edits.h"
#include "core/plan/exact_replay.h"
#include "core/plan/search_record.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/shell.h"

#include <QDir>

using namespace stowage;
using namespace stowage::test;

namespace {

std::string textOf(const Lesson& lesson) {
    std::ostringstream out;
    writeLessonJson(lesson, out);
    return out.str();
}

Lesson lessonWith(std::string_view page) {
    return std::get<Lesson>(must(readBytes(
        fmt::format(R"({{"format": "stowage-lesson", "version": 1, "title": "t", "pages": [{}]}})", page), "lesson")));
}

TaskMark markOf(const Lesson& lesson, const Lesson& handedIn) {
    return must(must(Grader::forLesson(lesson, "")).grade(must(readBytes(textOf(handedIn), "work")))).at(0);
}

Document sample(const char* name) {
    return documentIn(contentOf(sourcePath(u"samples/"_s + QString::fromUtf8(name))));
}

}  // namespace

class ClassroomTest : public QObject {
    Q_OBJECT

private slots:
    void everyExerciseIsOpenAtFirstAndDoneByItsAnswer() {
        for (const std::string_view word : exerciseKindWords.words) {
            const ExerciseKind kind = must(exerciseKindWords.parse(word));
            for (std::uint64_t seed = 0; seed < 6; ++seed) {
                const Exercise exercise = makeExercise(kind, seed);
                QCOMPARE(textOf(makeExercise(kind, seed).answer), textOf(exercise.answer));
                QVERIFY(makeExercise(kind, seed + 1).lesson.pages[0].content != exercise.lesson.pages[0].content);
                QVERIFY(checkLesson(exercise.lesson, "").empty());
                QVERIFY(!markOf(exercise.lesson, exercise.lesson).done);
                QVERIFY(markOf(exercise.lesson, exercise.answer).done);
            }
        }
    }

    void workIsMarkedByTheTeachersChecksAndBoxes() {
        const Exercise exercise = makeExercise(ExerciseKind::Place, 1);
        Lesson easier = exercise.lesson;
        easier.pages[0].task->placed = false;
        easier.work[0] = {};
        QCOMPARE(markOf(exercise.lesson, easier).why, "0 of 7 boxes are placed.");

        Lesson shrunk = exercise.answer;
        Document document = documentIn(shrunk.work[0].content);
        document.tensors.edit(TensorId{}).size = 1;
        shrunk.work[0].content = jsonOf(document);
        VERIFY_CONTAINS(markOf(exercise.lesson, shrunk).why, "sizes");
    }

    void theCheckFindsWhatWouldFailInClass() {
        const auto findingFor = [](std::string_view page) { return checkLesson(lessonWith(page), "").at(0); };
        VERIFY_CONTAINS(findingFor(R"({"sample": "none.json", "text": "x"})"), "none.json");
        VERIFY_CONTAINS(findingFor(R"({"sample": "five_boxes.json", "text": "{size:Z}"})"), "size:Z");
        VERIFY_CONTAINS(
            findingFor(
                R"({"sample": "five_boxes.json", "text": "x", "task": {"text": "x", "allow": ["planner"], "total_at_most": 1}})"),
            "page 1");
        for (const QFileInfo& file : QDir(sourcePath(u"resources/lessons"_s)).entryInfoList({u"[1-7]-*"_s}))
            QVERIFY(checkLesson(std::get<Lesson>(must(readFile(file.filePath().toStdString()))), "").empty());
    }

    void aClassIsMarkedWithOneCommand() {
        const Shell shell;
        QCOMPARE(shell
                     .run("stowage exercise derive --seed 3 -o lesson.json --answer ann.json && cp lesson.json "
                          "bob.json && echo x > cy.json")
                     .status,
                 0);
        QCOMPARE(shell.run("stowage check lesson.json && stowage grade lesson.json ann.json").status, 0);
        QCOMPARE(shell.run("stowage grade lesson.json ann.json bob.json cy.json -o marks.csv").status, 1);
        const std::string marks = contentOf(shell.path("marks.csv"));
        for (const char* row : {"ann.json,1,1,1,", "bob.json,0,1,0,", "cy.json,0,1,0,"}) VERIFY_CONTAINS(marks, row);
    }

    void autosStoryEndsAtItsPlan() {
        const Solution solution = solved(sample("greedy_loses.json"), "auto");
        const SearchRecord& record = *solution.plan().searchRecord;
        QCOMPARE(record.firstBound, solution.problem().live.peak);
        QVERIFY(record.events.front().total > solution.total());
        QCOMPARE(record.events.back().total, solution.total());
        QVERIFY(std::ranges::is_sorted(record.events, std::greater(), &SearchRecord::Event::total));
    }

    void theExactReplayEndsWithEveryBlockWithinTheTotal() {
        const Solution solution = solved(sample("greedy_loses.json"), "auto");
        const std::vector<ExactStep> steps = replayExactSearch(solution.problem(), solution.total());
        QCOMPARE(steps.back().placed.size(), solution.problem().blocks.size());
        for (const auto& [block, offset] : steps.back().placed)
            QVERIFY(offset + solution.problem().blocks[block].size <= solution.total());
    }

    void randomGraphEditsStayPlannableAndUndo() {
        QVERIFY(holdsForRandomSeeds(30, [](std::mt19937_64& random) {
            Document document{.name = "built"};
            for (int turn = 0; turn < 25; ++turn) {
                const OpType& type = opTypes()[random() % opTypes().size()];
                const auto op = static_cast<OpId>(random() % std::max<std::size_t>(document.ops.size(), 1));
                const std::size_t kind = document.ops.empty() ? 0 : random() % 5;
                Result<Edit> edit = additionOfOp(document, type, {});
                if (kind == 2)
                    edit = connectionOf(document, static_cast<TensorId>(random() % document.tensors.size()), op);
                if (kind == 3) edit = retypingOf(document, op, type);
                if (kind == 4) edit = removalOfOp(document, op);
                if (!edit) continue;
                const Document before = document;
                const Edit undo = applyEdit(document, *edit);
                Document undone = document;
                applyEdit(undone, undo);
                if (undone != before || !solved(document, "tflm").faults().empty()) return false;
            }
            return true;
        }));
    }
};

REGISTER_TEST(ClassroomTest)
#include "classroom_test.moc"
