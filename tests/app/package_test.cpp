#include "tests/support/registry.h"
#include "tests/support/shell.h"

#include <QDirIterator>
#include <QRegularExpression>

#include <stowage/stowage.h>

using namespace stowage;
using namespace stowage::test;

namespace {

QStringList matchesIn(const std::string& text, const QString& pattern) {
    QStringList found;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(QString::fromStdString(text)))
        found << match.captured(1);
    return found;
}

// All that it has said if it fails, and otherwise nothing.
std::string troubleOf(const Outcome& outcome) {
    return outcome.status == 0 ? "" : fmt::format("exit {}: {}{}", outcome.status, outcome.out, outcome.err);
}

#define VERIFY_RUNS(outcome) \
    if (const std::string trouble = troubleOf(outcome); !trouble.empty()) QFAIL(trouble.c_str())

}  // namespace

class PackageTest : public QObject {
    Q_OBJECT

private slots:
    void installedProgramsAndTheLibraryWorkElsewhere() {
        const Shell shell;
        VERIFY_RUNS(shell.run("cmake --install '" BUILD_DIR "' --prefix \"$PWD/usr\""));
        QCOMPARE(shell.run("find usr/include -type f").out, "usr/include/stowage/stowage.h\n");
        VERIFY_RUNS(shell.run("usr/bin/stowage plan usr/share/stowage/samples/unet.json"));
        VERIFY_RUNS(shell.run("usr/bin/stowage-gui usr/share/stowage/lessons/3-greedy.json --screenshot lesson.png"));
        VERIFY_RUNS(shell.run("cmake -G Ninja -S '" SOURCE_DIR
                              "/tests/package/example' -B example -DCMAKE_PREFIX_PATH=\"$PWD/usr\" "
                              "-DCMAKE_CXX_FLAGS='" BUILD_FLAGS "' && cmake --build example"));
        VERIFY_CONTAINS(shell.run("example/plan_model samples/tflite/classifier.tflite").out,
                        "arena: 55296 bytes\nimage at ");
        VERIFY_CONTAINS(contentOf(sourcePath(u"docs/library.md"_s)),
                        contentOf(sourcePath(u"tests/package/example/plan_model.cpp"_s)));
    }

    void anotherProjectTakesTheLibraryWithoutQt() {
        VERIFY_RUNS(
            Shell().run("cmake -G Ninja -S '" SOURCE_DIR "/tests/package/example' -B example -DSTOWAGE_GIT_URL=unused "
                        "-DFETCHCONTENT_SOURCE_DIR_STOWAGE='" SOURCE_DIR "' -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON "
                        "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON"));
    }

    void theLibraryAgreesWithTheCommand() {
        const Shell shell;
        const std::string path = shell.path("samples/order.json").toStdString();
        const MemoryPlan plan =
            MemoryPlan::ofFile(path, {.planner = "tflm", .alignment = 64, .io = "outside", .reorder = true});
        QCOMPARE(
            plan.json(),
            shell.run("stowage plan samples/order.json --json --planner tflm --align 64 --io outside --reorder").out);
        QVERIFY(plan.order().at(1) == "shrink_a" && plan.arenas().at(0).size == plan.total() &&
                plan.peak() <= plan.total());
        QVERIFY_THROWS_EXCEPTION(PlanError, plan.write(path));
        QVERIFY_THROWS_EXCEPTION(PlanError, MemoryPlan::ofContent("name,size\n"));
        QVERIFY(MemoryPlan::ofContent("name,size,first,last\na,8,0,0\n").isOptimal());
    }

    void aBindingFollowsNewShapesAndTheCallersMemory() {
        const MemoryPlan plan = MemoryPlan::ofContent("name,size,first,last\na,100,0,1\nb,60,1,2\n", {.alignment = 64});
        PlanBinding binding(plan);
        const auto planned = static_cast<std::uint64_t>(plan.tensors().at(1).offset);
        QCOMPARE(binding.locate("b").offset, planned);
        binding.reinit({.sizes = {{"a", 128}}});
        QVERIFY_THROWS_EXCEPTION(PlanError, binding.reinit({.sizes = {{"a", 129}}}));
        QVERIFY_THROWS_EXCEPTION(PlanError, binding.reinit({.dims = {{"batch", 2}}}));
        QVERIFY_THROWS_EXCEPTION(PlanError, binding.bind("a", 4096, 100));
        binding.bind("b", 4096, 60);
        QVERIFY(binding.locate("b").isBound && binding.locate("b").offset == 4096);
        binding.restore();
        QVERIFY(!binding.locate("b").isBound && binding.locate("b").offset == planned);
    }

    void theManualAndTheCompletionKnowEveryCommandAndOption() {
        const Shell shell;
        const QString page =
            QString::fromStdString(contentOf(sourcePath(u"resources/packaging/stowage.1"_s))).remove(u'\\');
        const QString manual = QString::fromStdString(contentOf(sourcePath(u"docs/commands.md"_s)));
        std::string help = shell.run("stowage-gui --help").out;
        const QStringList commands = matchesIn(shell.run("stowage --help").out, uR"(^  ([a-z]+)  )"_s);
        for (const QString& command : commands) {
            QVERIFY2(page.contains(u".B "_s + command) && manual.contains(u"`stowage "_s + command),
                     qPrintable(command));
            help += shell.run("stowage " + command.toStdString() + " --help").out;
        }
        for (const QString& option : matchesIn(help, uR"((--[a-z][a-z-]+))"_s))
            QVERIFY2(page.contains(option), qPrintable(option));

        const auto completed = [&](std::string_view words) {
            return shell
                .run(fmt::format(
                    R"(. "{}/resources/packaging/completion.bash"; COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                _stowage stowage; echo "${{COMPREPLY[@]}}")",
                    SOURCE_DIR, words))
                .out;
        };
        QCOMPARE(completed("stowage co"), "compare convert\n");
        QCOMPARE(completed("stowage plan --reo"), "--reorder\n");
        QCOMPARE(completed("stowage plan --planner x"), "xnnpack\n");
    }

    void theDesktopIsNotToldThatOtherProgramsFilesAreOurs() {
        const std::string types = contentOf(sourcePath(u"resources/packaging/stowage.xml"_s));
        const QStringList patterns = matchesIn(types, u"glob pattern=.([*.a-z]+)"_s);
        QVERIFY(patterns.contains(u"*.tflite"_s));
        for (const QString& general : {u"*.json"_s, u"*.pickle"_s, u"*.csv"_s}) QVERIFY(!patterns.contains(general));
    }

    void theCommandsInTheDocsRun() {
        QStringList pages{sourcePath(u"README.md"_s)};
        for (QDirIterator files(sourcePath(u"docs"_s), {u"*.md"_s}); files.hasNext();) pages << files.next();
        int count = 0;
        for (const QString& page : std::as_const(pages)) {
            const Shell shell;
            for (const QString& command :
                 matchesIn(contentOf(page), uR"(^(?:build/release/bin/)?(stowage(?:-gui)? .*)$)"_s)) {
                VERIFY_RUNS(shell.run("set -x; " + command.toStdString()));
                ++count;
            }
        }
        QVERIFY(count >= 12);
    }
};

REGISTER_TEST(PackageTest)
#include "package_test.moc"
