#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/tflite_builder.h"

using namespace stowage;
using namespace stowage::test;

namespace {

constexpr int conv = 3;
constexpr int ifOp = 118;
constexpr int varHandle = 142;

TfliteGraph chain() {
    return {.tensors = {{"in", {1, 20}},
                        {.name = "weights", .shape = {4}, .constant = true},
                        {"mid", {20}},
                        {"mid", {2, 3}, 0},
                        {.name = "", .shape = {8}, .variable = true}},
            .inputs = {0},
            .outputs = {3},
            .ops = {{conv, {0, 1, -1}, {2}}, {conv, {2, 4}, {3}}}};
}

std::vector<TfliteGraph> choice() {
    const TfliteGraph branch{
        .tensors = {{"arg", {16}}, {"result", {16}}}, .inputs = {0}, .outputs = {1}, .ops = {{conv, {0}, {1}}}};
    const TfliteOp choose{ifOp, {0}, {1}, {.type = 92, .fields = {{0, 1}, {1, 2}}}};
    return {{.tensors = {{"x", {16}}, {"y", {16}}}, .inputs = {0}, .outputs = {1}, .ops = {choose}}, branch, branch};
}

std::string lifetimes(const Document& document) {
    std::string text;
    const auto problem = problemOf(document);
    for (const Item& item : problem->items) text += fmt::format("{}-{} ", item.life.first, item.life.last);
    return text;
}

}  // namespace

class TfliteTest : public QObject {
    Q_OBJECT

private slots:
    void readsAChain() {
        Document document = documentIn(buildTflite({chain()}));
        QCOMPARE(document.options.alignment, 16);
        QCOMPARE(tensorNamed(document, "weights").role, Role::Constant);
        QCOMPARE(tensorNamed(document, "tensor 0:4").role, Role::State);
        QCOMPARE(tensorNamed(document, "mid#2").size, 24);
        QCOMPARE(tensorNamed(document, "mid#2").details->source, "0:3");
        QVERIFY(!tensorNamed(document, "mid").first);
        QCOMPARE(document.ops[OpId{1}].type, "CONV_2D");
        VERIFY_CONTAINS(document.excludes, "kernel scratch");
        QCOMPARE(lifetimes(document), "0-0 0-1 1-1 ");
        QCOMPARE(offsetsOf(solved(document, "tflm")), (std::vector<Bytes>{0, 32, 0}));
        document.sizeInference.reset();
        document.tfliteModels.clear();
        QVERIFY(documentIn(savedText(document)) == document);
    }

    void flattensSubgraphsByScope() {
        const Document document = documentIn(buildTflite(choice()));
        QCOMPARE(lifetimes(document), "0-4 0-4 1-2 2-2 3-4 4-4 ");
        QCOMPARE(solved(document, "tflm").total(), 64);
        QVERIFY(std::ranges::none_of(problemOf(document)->items, &Item::whatIf));
    }

    void everyOperatorWithSubgraphsRunsThem() {
        const auto hlo = [](int type, const decltype(TfliteOptions::fields)& fields) {
            return TfliteOptions{.type = type, .fields = fields, .inSecondUnion = true};
        };
        const std::vector<std::tuple<std::string, TfliteOptions, std::size_t>> callers{
            {"CALL", {16, {{0, 1}}}, 1},
            {"CALL_ONCE", {103, {{0, 1}}}, 1},
            {"WHILE", {93, {{0, 1}, {1, 2}}}, 2},
            {"STABLEHLO_CUSTOM_CALL", hlo(5, {{4, TfliteNumbers{1, 2}}}), 2},
            {"STABLEHLO_REDUCE", hlo(6, {{1, 1}}), 1},
            {"STABLEHLO_SCATTER", hlo(7, {{6, 1}}), 1},
            {"STABLEHLO_REDUCE_WINDOW", hlo(13, {{5, 1}}), 1},
            {"STABLEHLO_SORT", hlo(14, {{2, 1}}), 1},
            {"STABLEHLO_WHILE", hlo(15, {{0, 1}, {1, 2}}), 2},
            {"STABLEHLO_COMPOSITE", hlo(21, {{1, 1}}), 1},
            {"STABLEHLO_CASE", hlo(23, {{0, TfliteNumbers{1, 2}}}), 2}};
        for (const auto& [type, options, count] : callers) {
            auto graphs = choice();
            graphs.resize(1 + count);
            graphs[0].ops[0] = {tfliteCode(type), {0}, {1}, options};
            const std::string expected = count == 1 ? "0-2 0-2 1-2 2-2 " : "0-4 0-4 1-2 2-2 3-4 4-4 ";
            QVERIFY2(lifetimes(documentIn(buildTflite(graphs))) == expected, type.c_str());
        }
    }

    void aTensorThatNothingUsesMeetsNoOther() {
        TfliteGraph graph = chain();
        graph.tensors.push_back({"stray", {64}});
        const ImportedDocument import = must(readDocumentBytes(buildTflite({graph}), "test"));
        QCOMPARE(solved(import.document, "tflm").total(), 64);
        VERIFY_CONTAINS(import.warnings.at(0), "used by no operator");
    }

    void leavesOutHandlesAndUnknownSizes() {
        const Document document =
            documentIn(buildTflite({{.tensors = {{"handle", {}, 13}, {"words", {3}, 5}, {"nibbles", {3}, 17}},
                                     .ops = {{varHandle, {}, {0}}, {conv, {0}, {1, 2}}}}}));
        const auto problem = problemOf(document);
        QCOMPARE(problem->leftOut.at(0).reason, OmissionReason::State);
        QCOMPARE(problem->leftOut.at(1).reason, OmissionReason::UnknownSize);
        QCOMPARE(problem->items.at(0).size, 3);
    }

    void anOfflinePlanIsRecorded() {
        const Document document = documentIn(buildTflite({chain()}, {0, 1, 5, 0, -1, 16, 64, -1}));
        QCOMPARE(must(chosenPlanner(*problemOf(document)))->id, "recorded");
        QCOMPARE(solved(document, "recorded").faults().size(), 1U);
        QCOMPARE(solved(document, "tflm").total(), 64);
        VERIFY_CONTAINS(errorOf(readDocumentBytes(buildTflite({chain()}, {0, 1, 2, 0, 0}), "m")),
                        "one offset for each of the 5 tensors");
    }

    void namesThePlaceOfABadIndex() {
        TfliteGraph graph = chain();
        graph.ops[1].inputs = {9};
        QCOMPARE(errorOf(readDocumentBytes(buildTflite({graph}), "m")),
                 "m: subgraph 0, operator 1: there is no tensor 9; the subgraph has 5");
        auto graphs = choice();
        graphs[0].ops[0].options.fields[1] = 0;
        VERIFY_CONTAINS(errorOf(readDocumentBytes(buildTflite(graphs), "m")), "subgraph 0 runs itself");
        graphs[0].ops[0].options.fields[1] = 3;
        QCOMPARE(errorOf(readDocumentBytes(buildTflite(graphs), "m")),
                 "m: subgraph 0, operator 0: there is no subgraph 3; the model has 3");
        graphs[0].ops[0].options = {};
        VERIFY_CONTAINS(errorOf(readDocumentBytes(buildTflite(graphs), "m")), "does not say which subgraphs it runs");
    }

    void damageEndsInAnErrorOrAValidPlan() {
        const std::string whole = buildTflite(choice(), {0, 3, 6, 0, 16, 32, 48, 32, 48});
        for (std::size_t length = 0; length + 8 < whole.size(); length += 5)
            QVERIFY(!readDocumentBytes(whole.substr(0, length), "m"));
        QVERIFY(holdsForRandomSeeds(3000, [&](auto& random) {
            std::string bytes = whole;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            const auto import = readDocumentBytes(bytes, "m");
            if (!import) return import.error().message.starts_with("m: ");
            return !buildProblem(import->document) || solved(import->document, "auto").faults().empty();
        }));
    }
};

REGISTER_TEST(TfliteTest)
#include "tflite_test.moc"
