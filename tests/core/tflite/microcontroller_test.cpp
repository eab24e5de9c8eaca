#include "core/explain/tail.h"
#include "core/io/export.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/shared_arena.h"
#include "core/tflite/micro/target.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"
#include "tests/support/micro_models.h"
#include "tests/support/registry.h"
#include "tests/support/shell.h"

#include <fmt/ranges.h>
#include <stowage/stowage.h>

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

const std::string& shapes() {
    static const std::string model = contentOf(sourcePath(u"samples/tflite/shapes.tflite"_s));
    return model;
}

Result<Solution> planOf(Result<ImportedDocument> import, const Options& options) {
    if (!import) return fail(import.error());
    return runPipeline(std::move(*import), {.overrides = options}).map([](const PlannedFile& file) {
        return file.solution;
    });
}

Solution planned(std::string_view content, const Options& options = {}) {
    return must(planOf(readDocumentBytes(content, "model"), options));
}

// An export reads the model's file again, so this one comes from a file.
Solution plannedFile(const Shell& shell, std::string_view content, const Options& options) {
    writeFile(shell.path("model"), content);
    return must(planOf(readDocumentFile(shell.path("model").toStdString()), options));
}

Options on(std::string_view target, std::optional<std::string> planner = {}) {
    Options options;
    options.target = target;
    options.planner = std::move(planner);
    return options;
}

Options withCapacity(Options options, Bytes capacity) {
    options.capacity[allPools] = capacity;
    return options;
}

std::string planText(const Solution& solution) {
    std::ostringstream text;
    writePlanJson(solution, text);
    return text.str();
}

// Writes each byte of the model by a format such as "{:#04x},", with a line break after every twelve.
std::string spelledOut(std::string_view model, std::string_view format, std::string_view lineBreak = "\n") {
    std::string text;
    for (std::size_t index = 0; index < model.size(); ++index) {
        text += fmt::format(fmt::runtime(format), static_cast<std::uint8_t>(model[index]),
                            static_cast<std::int8_t>(model[index]));
        if (index % 12 == 11) text += lineBreak;
    }
    return text;
}

}  // namespace

class MicrocontrollerTest : public QObject {
    Q_OBJECT

private slots:
    // Each figure is the size at which the real interpreter loads the model. With 16 bytes less, it fails.
    void arenasAreThoseOfTheRealInterpreter() {
        const std::array ids{"reference-arm", "cmsis-nn",  "cmsis-nn-dsp", "cmsis-nn-mve",
                             "reference-32",  "esp-nn-s3", "reference-64"};
        const std::map<std::string, std::array<Bytes, ids.size()>> measured{
            {"conv 3x3", {4032, 4320, 4320, 4352, 4032, 11136, 4320}},
            {"conv 3x3 valid", {3328, 3616, 3616, 3648, 3328, 7296, 3616}},
            {"conv 1x1", {4032, 4032, 4032, 4032, 4032, 4352, 4320}},
            {"conv int16", {7488, 7776, 7776, 8064, 7488, 7488, 7776}},
            {"conv float", {14352, 14224, 14224, 14224, 14368, 14368, 14624}},
            {"depthwise", {3456, 3456, 3456, 7920, 3456, 6752, 3744}},
            {"depthwise x2", {4160, 4160, 4160, 4160, 4160, 4192, 4448}},
            {"transposed conv", {3648, 1968, 1968, 1968, 3648, 3648, 3936}},
            {"average pool", {10656, 10656, 10688, 10656, 10656, 10656, 10896}},
            {"dense", {1344, 1376, 1376, 1424, 1360, 1360, 1648}},
            {"dense per channel", {1440, 1472, 1472, 1520, 1456, 1456, 1744}},
            {"svdf", {1088, 1088, 1088, 1152, 1088, 1088, 1440}},
            {"mean", {2528, 2528, 2528, 2528, 2528, 2528, 2800}},
            {"add", {2016, 2016, 2016, 2016, 2016, 2016, 2288}},
            {"tiny relu", {512, 512, 512, 512, 512, 512, 784}},
            {"if", {5328, 5328, 5328, 5328, 5360, 5360, 5728}},
            {"shapes", {24016, 24064, 24064, 24096, 24032, 30448, 25376}},
        };
        QCOMPARE(ids.size(), micro::targets().size());
        for (const auto& [name, arenas] : measured) {
            const std::string model = name == "shapes" ? shapes() : microModel(name);
            for (std::size_t index = 0; index < ids.size(); ++index) {
                const Solution solution = planned(model, on(ids[index]));
                QCOMPARE(fmt::format("{} on {}: {}", name, ids[index], describeWholeArena(solution)),
                         fmt::format("{} on {}: {} B", name, ids[index], groupDigits(arenas[index])));
                QVERIFY(isAsLoaded(solution));
            }
        }
    }

    void modelsShareTheHeadAndAddTheirTails() {
        const auto arenaOf = [](const std::vector<std::string>& contents, const Options& options) {
            std::vector<ImportedDocument> models;
            models.reserve(contents.size());
            for (const std::string& content : contents) models.push_back(must(readDocumentBytes(content, "model")));
            return planOf(shareArena(std::move(models), options), options).map(footprintOf);
        };
        // The padding in the tail depends on the order of loading.
        QCOMPARE(must(arenaOf({shapes(), microModel("svdf")}, on("reference-32"))), 24624);
        QCOMPARE(must(arenaOf({microModel("svdf"), shapes()}, on("reference-32"))), 24608);
        QCOMPARE(must(arenaOf({shapes(), microModel("svdf")}, on("cmsis-nn-mve"))), 24736);
        VERIFY_CONTAINS(errorOf(arenaOf({shapes(), shapes()}, {})), "target");
    }

    void theCapacityMustReachTheWholeArena() {
        const Options options = on("cmsis-nn-dsp");
        QCOMPARE(verdictOf(planned(shapes(), withCapacity(options, 24064))), Verdict::Fits);
        const Solution over = planned(shapes(), withCapacity(options, 24048));
        QCOMPARE(describeVerdict(over), "16 B over on cmsis-nn-dsp");
        QCOMPARE(over.total(), 18432);
    }

    void loadingCanNeedMoreThanRunning() {
        const Solution solution = planned(microModel("tiny relu"), on("reference-arm"));
        QVERIFY(loadingRoomOf(*solution.problem().runtime, solution.total()) > 0);
    }

    void theTailIsRankedAndAddsUp() {
        const RuntimeNeeds needs = *planned(shapes(), on("cmsis-nn-dsp")).problem().runtime;
        const std::vector<TailOwner> owners = rankTail(needs);
        QCOMPARE(owners.front().name, "conv_2d_10");
        QCOMPARE(owners.front().tail[TailUse::PerChannel], 96 * 8);
        Bytes sum = 0;
        for (const TailOwner& owner : owners) sum += owner.tail.total();
        QCOMPARE(sum, 5620);
        QCOMPARE(planned(microModel("svdf"), on("cmsis-nn")).problem().runtime->tail()[TailUse::Variables] / 16, 16);
    }

    void aRefusalNamesTheOperatorAndTheCause() {
        constexpr std::int8_t uint8 = 3;
        const TfliteTensor bytes{.shape = {4}, .type = uint8, .scales = 1};
        const auto outcomeOf = [](const TfliteGraph& graph) {
            const Solution solution = planned(buildTflite({graph}), withCapacity(on("cmsis-nn"), 1 << 20));
            return fmt::format("{}; {}; {}", holds(verdictOf(solution)), describeWholeArena(solution),
                               fmt::join(describeRuntimeFailures(*solution.problem().runtime), "; "));
        };
        VERIFY_CONTAINS(outcomeOf(oneOperator("ADD", {bytes, bytes, bytes}, {11})),
                        "false; does not load; AllocateTensors() fails at 'add_0': input 0 is uint8");
        VERIFY_CONTAINS(outcomeOf(oneOperator("SIN", {bytes, bytes})), "uint8");
        VERIFY_CONTAINS(outcomeOf(oneOperator("SIGN", {bytes, bytes})),
                        "false; does not load; AllocateTensors() fails at 'sign_0'");
    }

    void anOperatorWithoutARuleGivesAMinimum() {
        TfliteGraph graph = oneOperator("CUSTOM", {{"x", {1024}}, {"y", {1024}}});
        graph.ops[0].customCode = "MyFilter";
        const Solution solution = planned(buildTflite({graph}), withCapacity(on("cmsis-nn"), 1 << 20));
        VERIFY_CONTAINS(describeWholeArena(solution), "at least ");
        VERIFY_CONTAINS(describeExactness(*solution.problem().runtime), "MyFilter");
        QVERIFY(!holds(verdictOf(solution)) && !isOptimal(solution));
    }

    void optionsThatTheRuntimeCannotFollowAreRefused() {
        const auto refusalOf = [](const std::function<void(Options&)>& change) {
            Options options = on("cmsis-nn");
            change(options);
            return errorOf(planOf(readDocumentBytes(shapes(), "model"), options));
        };
        VERIFY_CONTAINS(refusalOf([](Options& options) { options.reuse = ReuseLevel::InPlace; }), "reuse");
        VERIFY_CONTAINS(refusalOf([](Options& options) { options.alignment = 4; }), "16");
        VERIFY_CONTAINS(refusalOf([](Options& options) { options.io = IoMode::Outside; }), "outside");
        VERIFY_CONTAINS(errorOf(planOf(readDocumentBytes("name,first,last,size\na,0,1,4\n", "list"), on("cmsis-nn"))),
                        "a target needs a TFLite model");
    }

    void anExportNeedsWhatWasPromisedAndNeverMoreThanBefore() {
        const Shell shell;
        for (const micro::Target& target : micro::targets()) {
            for (const std::string& model : {shapes(), microModel("svdf"), microModel("conv 3x3"), microModel("if")}) {
                const Solution best = plannedFile(shell, model, on(target.id, "auto"));
                const Solution exported = planned(must(buildPlannedTflite(best)).content, on(target.id));
                QCOMPARE(footprintOf(exported), footprintOf(best));
                QVERIFY(isAsLoaded(exported) && exported.faults().empty());
                QVERIFY(footprintOf(exported) <= footprintOf(planned(model, on(target.id))));
            }
        }
        QCOMPARE(footprintOf(planned(shapes(), on("cmsis-nn-dsp", "auto"))), 19456);
    }

    void aDocumentAndAPlanKeepTheirTarget() {
        const Solution solution = planned(shapes(), on("esp-nn-s3", "auto"));
        const std::string saved = savedText(solution.problem().document);
        for (const std::string& text : {saved, planText(solution)}) {
            QCOMPARE(must(readDocumentBytes(text, "saved")).warnings, std::vector<std::string>());
            const Solution again = planned(text);
            QVERIFY(again.problem().runtime == solution.problem().runtime);
            QCOMPARE(offsetsOf(again), offsetsOf(solution));
        }
        VERIFY_CONTAINS(errorOf(planOf(readDocumentBytes(saved, "saved"), on("cmsis-nn"))), "saved for esp-nn-s3");
    }

    void aFieldOfTheUsersOwnNamedTargetSurvives() {
        const Document document =
            documentOf(R"("target": "my board", "tensors": [{"name": "a", "size": 1, "first": 0, "last": 0}])");
        QCOMPARE(solved(document, "auto").total(), 1);
        VERIFY_CONTAINS(savedText(document), R"("target": "my board")");
    }

    void theLibraryGivesTheArena() {
        const std::string path = sourcePath(u"samples/tflite/shapes.tflite"_s).toStdString();
        QVERIFY(!MemoryPlan::ofFile(path).runtimeArena());
        const PlanRequest request{.target = "cmsis-nn-dsp"};
        const RuntimeArena one = MemoryPlan::ofFile(path, request).runtimeArena().value_or(RuntimeArena());
        const RuntimeArena two =
            MemoryPlan::ofSharedArena({path, path}, request).runtimeArena().value_or(RuntimeArena());
        QCOMPARE(one.arena, 24064);
        QCOMPARE(two.head, one.head);
        QVERIFY(two.tail > one.tail && two.tail < 2 * one.tail);
    }

    void theHeaderHasTheArenaAndTheReserve() {
        Options options = on("cmsis-nn-dsp");
        options.reserve[allPools] = 1000;
        const std::string header = must(buildCHeader(planned(shapes(), options))).content;
        VERIFY_CONTAINS(header, "#define MODEL_ARENA_SIZE 24064\n");
        VERIFY_CONTAINS(header, "#define MODEL_RESERVE 1000\n");
        VERIFY_CONTAINS(header, "#define MODEL_TOTAL_SIZE 25064\n");
        VERIFY_CONTAINS(header, "90b983c");
    }

    // In each source, @ stands for the model's bytes and $ for their number.
    void aCArrayIsReadAndWrittenBack_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QByteArray>("element");
        const auto add = [](const char* name, const char* source, const char* element = " {0:#04x},") {
            QTest::newRow(name) << QByteArray(source) << QByteArray(element);
        };
        add("xxd", "unsigned char net[] = {\n@\n};\nunsigned int net_len = $;\n");
        add("length first", "// {1, 2}\nconstexpr int net_len = $;\nalignas(16) const unsigned char net[] = {@};",
            "{0:#x},");
        add("macros",
            "#define net_len $\r\n#define A __attribute__((aligned(8)))\r\nconst unsigned char net[net_len] A = {@};");
        add("decimal", "const char labels[] = {1, 2};\nconst unsigned char net[$] = {@};\nconst int net_len = $;",
            "{0},");
        add("signed", "const signed char net[] = {@};\nconst int net_len = $;", "{1:d},");
        add("string", "const char net[] =\n\"@\";\nconst int net_len = $;", "\\x{0:02x}");
    }

    void aCArrayIsReadAndWrittenBack() {
        QFETCH(QByteArray, source);
        QFETCH(const QByteArray, element);
        const std::string model = microModel("svdf");
        source.replace('$', QByteArray::number(model.size()));
        source.replace('@', spelledOut(model, element.constData(), element.startsWith('\\') ? "\"\n\"" : "\n").c_str());
        const Shell shell;
        const Solution solution = plannedFile(shell, source.toStdString(), on("cmsis-nn-mve", "auto"));
        QCOMPARE(footprintOf(solution), 1152);

        // The compiler reads the new source, and must find the planned model under the old names.
        writeFile(shell.path("dump.cc"),
                  must(buildPlannedCArray(solution)).content +
                      "\n#include <cstdio>\nint main() { std::fwrite(net, 1, net_len, stdout); }");
        const Outcome dumped = shell.run("c++ dump.cc -o dump && ./dump");
        QCOMPARE(dumped.err, "");
        QVERIFY(dumped.out == must(buildPlannedTflite(solution)).content);
    }

    void aBrokenCArrayIsRefusedWithItsPlace() {
        const std::string bytes = spelledOut(microModel("add").substr(0, 120), "{0:#04x}, ");
        const auto refusalOf = [](const std::string& source) { return errorOf(readDocumentBytes(source, "m.cc")); };
        const std::string start = "const unsigned char net[] = {\n" + bytes;
        QCOMPARE(refusalOf(start), "m.cc: line 12: the array 'net': the file ends inside it; is it cut off?");
        VERIFY_CONTAINS(refusalOf(start + "0x123};"), "line 12: the array 'net': a number is too large");
        VERIFY_CONTAINS(refusalOf(start + "};"), "the array 'net': the TFLite model is damaged or cut off");
        VERIFY_CONTAINS(refusalOf("#include <cstdint>\nextern const unsigned char net[];\n"), "no array in it holds");
    }
};

REGISTER_TEST(MicrocontrollerTest)
#include "microcontroller_test.moc"
