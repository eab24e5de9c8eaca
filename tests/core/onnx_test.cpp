#include "core/base/expression.h"
#include "core/model/sizing.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"
#include "tests/support/onnx_builder.h"
#include "tests/support/vectors.h"

using namespace stowage;
using namespace stowage::test;

namespace {

using namespace stowage::test::onnx;

ImportedDocument opened(const std::string& bytes, const Options& options = {}) {
    ImportedDocument import = must(readDocumentBytes(bytes, "test.onnx"));
    ImportedDocument loaded;
    const auto onWarning = [&](const std::string& warning) { loaded.warnings.push_back(warning); };
    loaded.document = must(loadDocument(std::move(import), {.overrides = options, .onWarning = onWarning}));
    return loaded;
}

std::optional<Bytes> sizeIn(const Document& document, std::string_view tensor) {
    return sizeOf(tensorNamed(document, tensor));
}

std::string sample(const QString& name) {
    return contentOf(sourcePath(u"samples/onnx/%1.onnx"_s.arg(name)));
}

// Its Reshape gets its shape from arithmetic on the input's.
std::string folding() {
    return model(input("x", {"batch", "2*half", "6"}) + constant("first", {0}) + constant("rest", {3, -1}) +
                 weights("w", {4, 1000}) + node("Shape", {"x"}, {"shape"}) + node("Gather", {"shape", "first"}, {"n"}) +
                 node("Concat", {"n", "rest"}, {"target"}, integers("axis", {0})) +
                 node("Reshape", {"x", "target"}, {"y"}) + node("Relu", {"w"}, {"folded"}) +
                 node("MatMul", {"y", "folded"}, {"z"}) + output("z"));
}

// Each iteration appends x to what it carries.
std::string growing(const std::string& count) {
    const std::string body = input("i", {}, int64) + input("go", {}, boolean) + input("so far", {"?"}) +
                             node("Concat", {"so far", "x"}, {"longer"}, integers("axis", {0})) +
                             node("Relu", {"x"}, {"each"}) + output("go") + output("longer") + output("each");
    return model(input("x", {"4"}) + count +
                 node("Loop", {"count", "", "x"}, {"all", "stack"}, subgraph("body", body)) + output("all"));
}

}  // namespace

class OnnxTest : public QObject {
    Q_OBJECT

private slots:
    void evaluatesExportersExpressions() {
        const auto valueOf = [](std::string_view text) {
            return evaluate(text, [](std::string_view /*name*/) { return 37; });
        };
        QCOMPARE(must(valueOf("(width//16) + 2*n - 1")), 75);
        QCOMPARE(must(valueOf("Max(1, floor(n/2 - 1/2)) + ceiling(n/5) + Mod(n, 4) + 2**3")), 35);
        VERIFY_CONTAINS(errorOf(valueOf("n/2")), "not a whole number");
        VERIFY_CONTAINS(errorOf(valueOf("n**40")), "beyond the limit");
        VERIFY_CONTAINS(errorOf(valueOf(std::string(100'000, '('))), "neither a whole number nor an expression");
    }

    void followsShapeArithmeticAndLeavesConstantsOut() {
        const ImportedDocument import = opened(folding(), {.dims = {{"batch", "half + 4"}, {"half", "1"}}});
        QVERIFY(import.warnings.empty());
        QCOMPARE(tensorNamed(import.document, "y").details->shape, (TensorShape{5, 3, 4}));
        QCOMPARE(sizeIn(import.document, "z"), 5 * 3 * 1000 * 4);
        QCOMPARE(tensorNamed(import.document, "folded").role, Role::Constant);
        QVERIFY(import.document.ops[OpId{3}].view);
    }

    void unboundDimensionsAreOneAndNoCapacityIsJudged() {
        const ImportedDocument import = opened(folding(), {.capacity = {{allPools, 1 << 20}}, .dims = {{"half", "1"}}});
        VERIFY_CONTAINS(import.warnings.at(0), "taken as 1: 'batch'");
        const Solution solution = solved(import.document, "auto");
        QCOMPARE(verdictOf(solution), Verdict::Unknown);
        QCOMPARE(exported(solution)["options"]["dims"].dump(), R"({"batch":1,"half":1})");
        QCOMPARE(unboundDimensions(documentIn(exported(solution).dump())), std::vector<std::string>{"batch"});
    }

    void badDimensionsAreNamed() {
        const Document document = opened(folding()).document;
        VERIFY_CONTAINS(errorOf(resizingFor(document, {.dims = {{"btach", "2"}}})),
                        "no dimension 'btach', only 'batch' and 'half'");
        VERIFY_CONTAINS(errorOf(resizingFor(document, {.dims = {{"batch", "half"}, {"half", "batch"}}})),
                        "has no value");
        VERIFY_CONTAINS(errorOf(resizingFor(document, {.dims = {{"batch", "2**40"}, {"half", "2**40"}}})),
                        "beyond the limit");
        VERIFY_CONTAINS(must(resizingFor(document, {.dims = {{"batch", "1"}, {"half", "2"}}})).warnings.at(0),
                        "op 'make z' (MatMul) cannot run");
        VERIFY_CONTAINS(errorOf(resizingFor(documentIn(savedText(document)), {.dims = {{"batch", "2"}}})),
                        "open the model itself");
    }

    void aModelThatCannotRunIsIncomplete() {
        const ImportedDocument import = opened(sample(u"unet"_s));
        VERIFY_CONTAINS(import.warnings.at(1), "(MaxPool) cannot run");
        QVERIFY(!isComplete(*problemOf(import.document)));
    }

    void resizingKeepsEditsAndCanBeUndone() {
        Document document = opened(folding()).document;
        const auto z = static_cast<TensorId>(document.tensors.size() - 1);
        document.tensors.edit(z).name = "renamed";
        const Document before = document;
        const Edit undo = applyEdit(document, must(resizingFor(document, {.dims = {{"batch", "2"}}})).edit);
        QCOMPARE(sizeIn(document, "renamed"), 24'000);
        applyEdit(document, undo);
        QVERIFY(document == before);
    }

    void anUnknownSizeNamesTheOpAndCanBeGiven() {
        const auto problem = problemOf(opened(sample(u"detector"_s)).document);
        VERIFY_CONTAINS(describeUnknownSizes(*problem), "op '/NonZero' (NonZero): its size depends on the data");
        VERIFY_CONTAINS(tensorNamed(problem->document, "/Gather_1_output_0").details->unknownBecause, "NonZero");
        const GivenSizes sizes{{"/NonZero_output_0", {.bytes = 800}},
                               {"/NonMaxSuppression_output_0", {.shape = TensorShape{10, 3}}}};
        const Document given = opened(sample(u"detector"_s), {.sizes = sizes}).document;
        QCOMPARE(sizeIn(given, "/Gather_1_output_0"), 1600);
        QCOMPARE(sizeIn(given, "boxes"), 160);
        QVERIFY(isComplete(*problemOf(given)));
        QCOMPARE(documentIn(savedText(given)).options.sizes, sizes);
    }

    void aGivenSizeCanBeTakenBackWithoutTheModel() {
        Document document = documentIn(savedText(opened(sample(u"detector"_s)).document));
        applyEdit(document, must(resizingFor(document, {.sizes = {{"boxes", {.bytes = 160}}}})).edit);
        QCOMPARE(sizeIn(document, "boxes"), 160);
        applyEdit(document, must(resizingFor(document, {})).edit);
        QVERIFY(!sizeIn(document, "boxes"));
    }

    void statedShapesFillGapsAndAreCrossChecked() {
        const ImportedDocument import = opened(
            model(input("x", {"3"}) + node("Mystery", {"x"}, {"a"}, domain("acme")) + stated("a", {"7"}) +
                  node("Relu", {"a"}, {"b"}) + stated("b", {"9"}) + node("Mystery", {"b"}, {"c"}, domain("acme"))));
        QCOMPARE(sizeIn(import.document, "b"), 28);
        VERIFY_CONTAINS(import.warnings.at(0), "'b' is [7], not [9]");
        VERIFY_CONTAINS(tensorNamed(import.document, "c").details->unknownBecause,
                        "op 'make c' (Mystery): there is no shape rule");
    }

    void aLoopIsFollowedIfItsCountIsKnown() {
        const Document counted = opened(growing(constant("count", {5}, true))).document;
        QCOMPARE(sizeIn(counted, "all"), 96);
        QCOMPARE(sizeIn(counted, "so far"), 80);
        QCOMPARE(sizeIn(counted, "stack"), 80);
        const Document open = opened(growing(input("count", {}, int64))).document;
        QCOMPARE(sizeIn(open, "each"), 16);
        VERIFY_CONTAINS(tensorNamed(open, "all").details->unknownBecause, "a loop changes its shape");
        for (const Document& document : {counted, open}) QVERIFY(solved(document, "ccv").faults().empty());
    }

    void aChoiceTakesTheLargerBranchUnlessShapesDecide() {
        const std::string branches =
            subgraph("else_branch", node("Relu", {"x"}, {"small"}) + output("small")) +
            subgraph("then_branch", node("Concat", {"x", "x"}, {"twice"}, integers("axis", {0})) +
                                        node("Relu", {"twice"}, {"large"}) + output("large"));
        const auto choosing = [&](const std::string& test) {
            return opened(model(input("x", {"4"}) + test + node("If", {"c"}, {"y"}, branches))).document;
        };
        const auto problem = problemOf(choosing(input("c", {}, boolean)));
        QCOMPARE(sizeIn(problem->document, "y"), 32);
        QCOMPARE(problem->items[itemNamed(*problem, "x")].life.last, 3);
        const Document decided =
            choosing(constant("five", {5}) + node("Shape", {"x"}, {"n"}) + node("Equal", {"n", "five"}, {"c"}));
        QCOMPARE(sizeIn(decided, "y"), 16);
        QCOMPARE(tensorNamed(decided, "twice").details->leftOut, OmissionReason::Unused);
    }

    void functionsAreWrittenOut() {
        const std::string twice = function(
            "Twice", {"a"}, {"b"},
            node("Relu", {"a"}, {"inner"}) + node("Concat", {"inner", "a"}, {"b"}, reference("axis", "along")));
        const Document document =
            opened(model(input("x", {"2", "3"}) + node("Twice", {"x"}, {"y"}, domain("local") + integers("along", {1})),
                         twice))
                .document;
        QCOMPARE(tensorNamed(document, "y").details->shape, (TensorShape{2, 6}));
        QCOMPARE(sizeIn(document, "make y/inner"), 24);
    }

    void knowsOnnxRuntimesAttention() {
        const std::string heads = domain("com.microsoft") + integers("num_heads", {4}) + integers("kv_num_heads", {2});
        const Document document =
            opened(model(input("qkv", {"1", "3", "64"}) + input("past", {"1", "2", "10", "8"}) +
                         node("GroupQueryAttention", {"qkv", "", "", "past", "past"}, {"y", "k", "v"}, heads)))
                .document;
        QCOMPARE(tensorNamed(document, "y").details->shape, (TensorShape{1, 3, 32}));
        QCOMPARE(tensorNamed(document, "k").details->shape, (TensorShape{1, 2, 13, 8}));
    }

    void badFilesGetAClearError() {
        const auto errorIn = [](const std::string& bytes) { return errorOf(readDocumentBytes(bytes, "bad.onnx")); };
        VERIFY_CONTAINS(errorIn(folding().substr(0, 100)), "bad.onnx: this ONNX model is cut off or corrupt");
        VERIFY_CONTAINS(errorIn(model(node("Relu", {"b"}, {"a"}) + node("Relu", {"a"}, {"b"}))),
                        "node 'make a' (Relu) can never run");
        VERIFY_CONTAINS(errorIn(model(node("Relu", {"ghost"}, {"a"}))), "node 'make a': there is no tensor 'ghost'");
        const std::string call = node("Self", {}, {"b"}, domain("local"));
        VERIFY_CONTAINS(errorIn(model(call, function("Self", {}, {"b"}, call))), "call themselves");
        std::string nested;
        for (int depth = 0; depth < 70; ++depth) nested = node("If", {}, {"y"}, subgraph("then_branch", nested));
        VERIFY_CONTAINS(errorIn(model(nested)), "limit of 64 levels");
        VERIFY_CONTAINS(errorOf(buildProblem(
                            documentIn(model(input("x", {"4000000000", "4000000000"}) + node("Relu", {"x"}, {"y"}))))),
                        "tensor 'x': the size must be below");
    }

    void damagedFilesOpenOrFailCleanly() {
        const std::array wholes{folding(), growing(constant("count", {5}, true))};
        QVERIFY(holdsForRandomSeeds(1500, [&](auto& random) {
            std::string bytes = wholes[random() % wholes.size()];
            for (std::size_t flips = 1 + random() % 2; flips > 0; --flips)
                bytes[random() % bytes.size()] = static_cast<char>(random());
            const auto solution = readDocumentBytes(bytes, "damaged.onnx").and_then([](const ImportedDocument& import) {
                return solve(import.document, briefly());
            });
            return solution || solution.error().message.find("bug in Stowage") == std::string::npos;
        }));
    }

    void theSamplesPlanAtEveryLevel() {
        Document unet =
            opened(sample(u"unet"_s), {.dims = {{"batch", "1"}, {"height", "256"}, {"width", "256"}}}).document;
        QCOMPARE(problemOf(unet)->live.peak, 16'777'216);
        for (Document document : {unet, opened(sample(u"loop_decoder"_s)).document}) {
            for (std::size_t level = 0; level < reuseLevelWords.words.size(); ++level) {
                document.options.reuse = static_cast<ReuseLevel>(level);
                for (const char* planner : {"auto", "ccv"}) QVERIFY(isComplete(solved(document, planner).problem()));
            }
        }
    }
};

QTEST_GUILESS_MAIN(OnnxTest)
#include "onnx_test.moc"
