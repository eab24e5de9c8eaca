#include "tests/support/registry.h"
#include "tests/support/shell.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <csignal>

using namespace stowage;
using namespace stowage::test;

class CliTest : public QObject {
    Q_OBJECT

private slots:
    void anInterruptKeepsTheBestPlan_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("plan") << u"plan"_s;
        QTest::newRow("compare") << u"compare"_s;
    }

    void anInterruptKeepsTheBestPlan() {
        QFETCH(const QString, command);
        const Shell shell;
        writeFile(shell.path("hard.json"), savedText(stubbornProblem()));
        QProcess process;
        process.start(QString::fromUtf8(PROGRAM_DIR "/stowage"),
                      {command, shell.path("hard.json"), u"--time-limit"_s, u"600"_s});
        const auto catchesInterrupts = [&] {
            const std::string status = contentOf(u"/proc/%1/status"_s.arg(process.processId()));
            return (std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16) >> (SIGINT - 1) & 1U) != 0;
        };
        QVERIFY(process.waitForStarted());
        QTRY_VERIFY_WITH_TIMEOUT(catchesInterrupts(), 60'000);
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 0);
        const std::string report = process.readAllStandardOutput().toStdString();
        const std::string warnings = process.readAllStandardError().toStdString();
        VERIFY_CONTAINS(report, "Lower bound");
        QVERIFY(report.find("no-reuse") == std::string::npos);
        VERIFY_CONTAINS(warnings, "best plan so far");
    }

    void searchOptionsAreChecked() {
        const Shell shell;
        VERIFY_CONTAINS(shell.run("stowage plan in.csv --time-limit soon").err, "'soon' is not a number of seconds");
        VERIFY_CONTAINS(shell.run("stowage plan in.csv --stop-when-fits").err, "needs a capacity");
        VERIFY_CONTAINS(shell.run("stowage plan in.csv --capacity 179 --stop-when-fits --seed 3").out,
                        "cannot fit, proved");
    }

    void buddyOptionsWarnUnderAnotherPlanner() {
        const Shell shell;
        VERIFY_CONTAINS(shell.run("stowage plan in.csv --buddy-textbook").err, "auto ignores the --buddy options");
        QCOMPARE(shell.run("stowage plan in.csv --buddy-textbook --planner buddy").err, "");
    }

    void everyCommandTakesATarget() {
        const Shell shell;
        writeFile(shell.path("m.tflite"), contentOf(sourcePath(u"samples/tflite/shapes.tflite"_s)));
        const auto run = [&](const std::string& command) {
            return shell.run("stowage " + command + " --target cmsis-nn-dsp");
        };
        const Outcome over = run("plan m.tflite --capacity 20KiB --json");
        QCOMPARE(over.status, 1);
        QCOMPARE(over.json()[u"runtime"].toObject()[u"arena"].toInt(), 24064);
        QCOMPARE(over.json()[u"runtime"].toObject()[u"used"].toInt(), 24052);
        QCOMPARE(run("plan m.tflite --capacity 20KiB --planner auto -o new.cc").status, 0);
        VERIFY_CONTAINS(run("check new.cc").out, "the arena on cmsis-nn-dsp takes 19,456 B");
        VERIFY_CONTAINS(run("diff m.tflite new.cc").out, "19 KiB (19,456 B)");
        VERIFY_CONTAINS(run("compare m.tflite").out, "30,448 B");
        VERIFY_CONTAINS(run("explain m.tflite").out, "768 B of per-channel data");
        VERIFY_CONTAINS(run("plan m.tflite new.cc").out, "m + new");
        VERIFY_CONTAINS(shell.run("stowage targets").out, "Cortex-M55");
        QCOMPARE(shell.run("stowage plan m.tflite --target m4").status, 2);
    }

    void plansAndSummarises() {
        const Outcome outcome = Shell().run("stowage plan in.csv --planner xnnpack");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.out, "Arena        240 B");
        VERIFY_CONTAINS(outcome.out, "60 B (25%)");
        QCOMPARE(outcome.err, "");
    }

    void printsThePlanAsJson() {
        const QJsonObject plan =
            Shell().run("stowage plan - --json --align 16", "name,first,last,size\na,0,3,1000\n").json();
        const auto expected =
            QJsonDocument::fromJson(R"({"format": "stowage-plan", "version": 1, "name": "standard input",
            "planner": "auto", "options": {"alignment": 16, "reuse": "inplace", "io": "planned"}, "total": 1008,
            "lower_bound": 1008, "optimal": true, "steps": 4, "peak_live": 1008, "peak_step": 0, "peak_count": 1,
            "arenas": [{"pool": "cpu", "size": 1008}], "left_out": [],
            "tensors": [{"name": "a", "size": 1000, "first": 0, "last": 3, "arena": 0, "offset": 0}]})");
        QCOMPARE(plan, expected.object());
    }

    void overCapacityStillWritesThePlan() {
        const Shell shell;
        QCOMPARE(shell.run("stowage plan in.csv --capacity 200 --reserve 21 -o out.json").status, 1);
        VERIFY_CONTAINS(contentOf(shell.path("out.json")), R"("fits": false)");
        QCOMPARE(shell.run("stowage check out.json").status, 1);
        QCOMPARE(shell.run("stowage check out.json --reserve 20").status, 0);
        VERIFY_CONTAINS(shell.run("stowage check out.json --io kept").err, "this plan was made with --io planned");
    }

    void comparesEveryPlanner() {
        const Shell shell;
        const QJsonArray rows = shell.run("stowage compare in.csv --json").json()[u"planners"].toArray();
        QCOMPARE(rows.size(), std::ssize(planners()) - 1);
        QCOMPARE(rows.first()[u"total"].toInt(), 180);
        VERIFY_CONTAINS(shell.run("stowage compare in.csv").out, "none, optimal");
        for (const Planner& planner : planners()) VERIFY_CONTAINS(shell.run("stowage planners").out, planner.id);
    }

    void suggestionsGiveTheirWholeOptions() {
        const Shell shell;
        QVERIFY(QFile::copy(sourcePath(u"samples/order.json"_s), shell.path("order.json")));
        const QJsonArray suggestions = shell.run("stowage explain order.json --json --planner xnnpack --align 5000")
                                           .json()[u"suggestions"]
                                           .toArray();
        QVERIFY(suggestions.size() >= 2);
        for (const auto& suggestion : suggestions) {
            const QString options = suggestion.toObject()[u"options"].toVariant().toStringList().join(u' ');
            QCOMPARE(shell.run("stowage plan order.json --json " + options.toStdString()).json()[u"total"].toInt(),
                     suggestion.toObject()[u"total"].toInt());
        }
        VERIFY_CONTAINS(shell.run("stowage explain order.json --step 0").out, "written by this step");
        VERIFY_CONTAINS(shell.run("stowage explain order.json --step 7").err, "there is no step 7");
        VERIFY_CONTAINS(shell.run("stowage plan order.json --reorder -o order.csv").err, "CSV lacks the order");
    }

    void diffSaysWhatCameAndWent() {
        const QJsonObject diff =
            Shell().run("stowage diff in.csv - --json", "id,lower,upper,size\na,0,2,100\nd,1,3,10\nc,2,4,60\n").json();
        QCOMPARE(diff[u"after"][u"peak_live"].toInt(), 110);
        QCOMPARE(diff[u"changes"].toArray(),
                 QJsonDocument::fromJson(
                     R"([{"name": "b", "before": 80, "after": null}, {"name": "d", "before": null, "after": 10}])")
                     .array());
    }

    void checkNamesAnOverlap() {
        const Outcome outcome =
            Shell().run("stowage check -", "id,lower,upper,size,offset\nleft,0,3,8,0\nright,2,4,8,4\n");
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.out, "'right' (8 B at 4) overlaps 'left' (8 B at 0) at step 2");
    }

    void convertKeepsTheOptions() {
        const Shell shell;
        QCOMPARE(shell.run("stowage convert in.csv --planner xnnpack -o doc.json").status, 0);
        QCOMPARE(shell.run("stowage plan doc.json --json").json()[u"total"].toInt(), 240);
    }

    void runsABuddyScript() {
        const Shell shell;
        const QByteArray head =
            R"({"format": "stowage-buddy", "version": 1, "log_min": 10, "levels": 5, "script": [{"alloc": "A", "size": 5120}, )";
        const Outcome text = shell.run("stowage buddy -", head + R"({"alloc": "B", "size": "9 KiB"}]})");
        QCOMPARE(text.status, 0);
        VERIFY_CONTAINS(text.out, "|A##############|A##|...|.......|...............................| 68% free");
        VERIFY_CONTAINS(text.out,
                        "full: 11 KiB is free, but 9 KiB needs one free block of 16 KiB and the largest is 8 KiB");
        VERIFY_CONTAINS(shell.run("stowage buddy - --json", head + R"({"free": "A"}]})").out,
                        R"("percent_free": 100, "segments": [[0, 16, "free"]])");
        const Outcome twice = shell.run("stowage buddy -", head + R"({"free": "A"}, {"free": "A"}]})");
        QCOMPARE(twice.status, 2);
        VERIFY_CONTAINS(twice.err, "request 3 (free A): 'A' has been freed already");
    }

    void mistakesEndWithTwoAndDestroyNothing() {
        const Shell shell;
        const std::vector<std::pair<const char*, const char*>> cases{
            {"stowage plan missing.csv -o kept.json", "missing.csv: cannot open it"},
            {"stowage plan in.csv --planner best -o kept.json", "there is no planner 'best'"},
            {"stowage plan in.csv --planner recorded -o kept.json", "carries no offsets"},
            {"stowage plan in.csv --capacity lots", "--capacity: 'lots' is not a size"},
            {"stowage plan in.csv --pool gpu", "there is no pool 'gpu'"},
            {"stowage plan in.csv --at batch=4", "--with"},
            {"stowage plan in.csv --at batch=4 --with seq=8:in.csv", "the same name, not 'batch' and 'seq'"},
            {"stowage plan in.csv --at batch=4 --with batch=8:in.csv", "both files must be PyTorch traces"},
            {"stowage plan in.csv -o plan.txt", "must be .json, .csv, .h, .html, .tflite, .pte, .cc, .cpp or .c"},
            {"stowage plan in.csv -o in.csv", "this is the input file"},
            {"stowage plan in.csv -o no/folder.json", "no/folder.json: cannot write it"},
            {"stowage check in.csv", "carries no offsets"},
            {"stowage", "stowage [OPTIONS]"},
            {"stowage-gui in.csv", "there is no display"},
            {"stowage-gui missing.csv --figure f.svg", "missing.csv: cannot open it"},
            {"stowage-gui in.csv --figure kept.json", "must be .svg, .png or .pdf"}};
        for (const auto& [command, cause] : cases) {
            const Outcome outcome = shell.run(command);
            VERIFY_CONTAINS(outcome.err, cause);
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(contentOf(shell.path("kept.json")), "precious");
    }

    void sweepsADimension() {
        const Shell shell;
        QVERIFY(QFile::copy(sourcePath(u"samples/onnx/unet.onnx"_s), shell.path("unet.onnx")));
        const auto sweep = [&](const std::string& more) {
            return shell.run(("stowage sweep unet.onnx --planner tflm --dim height=32 " + more));
        };
        const Outcome found = sweep("--over batch=1:4 --dim width=32 --capacity 4MiB --json");
        QCOMPARE(found.status, 0);
        QCOMPARE(found.err, "");
        QCOMPARE(found.json()[u"points"].toArray().size(), 4);
        QCOMPARE(found.json()[u"beyond"][u"value"].toInt(), found.json()[u"largest_fitting"][u"value"].toInt() + 1);
        QCOMPARE(sweep("--over batch --dim width=32 --capacity 1KiB").status, 1);
        const Outcome unbound = sweep("--over batch --capacity 4MiB");
        VERIFY_CONTAINS(unbound.out, "width = 1 (unbound)");
        QCOMPARE(unbound.status, 1);
        const Outcome misspelt = sweep("--over bach");
        VERIFY_CONTAINS(misspelt.err, "only 'batch'");
        QCOMPARE(misspelt.status, 2);
    }

    void writesPicturesWithNoDisplay() {
        const Shell shell;
        QCOMPARE(shell.run("stowage-gui in.csv --size 1280x720 --screenshot w.png --figure f.pdf").status, 0);
        QCOMPARE(QImage(shell.path("w.png")).size(), QSize(1280, 720));
        QVERIFY(contentOf(shell.path("f.pdf")).starts_with("%PDF"));
    }
};

REGISTER_TEST(CliTest)
#include "cli_test.moc"
