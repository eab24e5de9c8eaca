#include "core/base/expression.h"
#include "core/model/sizing.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"
#include "tests/support/onnx_builder.h"
#include "tests/support/registry.h"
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

std::string sampleModel(const QString& name) {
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

// Nothing is known of 'y', not even its type.
std::string withUnknownOperator(int inputType) {
    return model(input("x", {"4"}, inputType) + node("Mystery", {"x"}, {"y"}, domain("acme")) +
                 node("Relu", {"y"}, {"z"}) + output("z"));
}

ImportedDocument openedWithSize(const std::string& bytes, const std::string& tensor, std::string_view size) {
    return opened(bytes, {.sizes = {{tensor, must(parseGivenSize(size))}}});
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
        const ImportedDocument import = opened(sampleModel(u"unet"_s));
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
        const auto problem = problemOf(opened(sampleModel(u"detector"_s)).document);
        VERIFY_CONTAINS(describeUnknownSizes(*problem), "op '/NonZero' (NonZero): its size depends on the data");
        VERIFY_CONTAINS(tensorNamed(problem->document, "/Gather_1_output_0").details->unknownBecause, "NonZero");
        const GivenSizes sizes{{"/NonZero_output_0", {.bytes = 800}},
                               {"/NonMaxSuppression_output_0", {.shape = TensorShape{10, 3}}}};
        const Document given = opened(sampleModel(u"detector"_s), {.sizes = sizes}).document;
        QCOMPARE(sizeIn(given, "/Gather_1_output_0"), 1600);
        QCOMPARE(sizeIn(given, "boxes"), 160);
        QVERIFY(isComplete(*problemOf(given)));
        QCOMPARE(documentIn(savedText(given)).options.sizes, sizes);
    }

    void aGivenSizeCanBeTakenBackWithoutTheModel() {
        Document document = documentIn(savedText(opened(sampleModel(u"detector"_s)).document));
        applyEdit(document, must(resizingFor(document, {.sizes = {{"boxes", {.bytes = 160}}}})).edit);
        QCOMPARE(sizeIn(document, "boxes"), 160);
        applyEdit(document, must(resizingFor(document, {})).edit);
        QVERIFY(!sizeIn(document, "boxes"));
    }

    void aShapeCanBeGivenWithItsType() {
        for (const char* size : {"float16[2, 50]", "f16 [2,50]"}) {
            const ImportedDocument import = openedWithSize(withUnknownOperator(float32), "y", size);
            QVERIFY(import.warnings.empty());
            QCOMPARE(sizeIn(import.document, "z"), 200);
            QCOMPARE(documentIn(savedText(import.document)).options.sizes, import.document.options.sizes);
        }
        VERIFY_CONTAINS(errorOf(parseGivenSize("flaot[2]")), "'flaot' is not a type");
        const Options odd{.sizes = {{"y", must(parseGivenSize("int3[2]"))}}};
        VERIFY_CONTAINS(errorOf(resizingFor(opened(withUnknownOperator(float32)).document, odd)), "no type 'int3'");
    }

    void aShapeWithoutATypeTakesAFloatInputsTypeOrAsksForOne() {
        const ImportedDocument ofFloats = openedWithSize(withUnknownOperator(float32), "y", "[2, 50]");
        QCOMPARE(sizeIn(ofFloats.document, "z"), 400);
        VERIFY_CONTAINS(ofFloats.warnings.at(0), "the type of 'y' is unknown, and is taken as float32");
        const Document ofIntegers = openedWithSize(withUnknownOperator(int64), "y", "[2, 50]").document;
        VERIFY_CONTAINS(tensorNamed(ofIntegers, "z").details->unknownBecause, "give one, as in float32[2, 50]");
    }

    void aTypeCanBeGivenWithoutTheModel() {
        Document document = documentIn(savedText(opened(withUnknownOperator(float32)).document));
        const auto giving = [&](std::string_view size) {
            return resizingFor(document, {.sizes = {{"y", must(parseGivenSize(size))}}});
        };
        VERIFY_CONTAINS(errorOf(giving("[9]")), "as in float32[9]");
        applyEdit(document, must(giving("int16[9]")).edit);
        QCOMPARE(sizeIn(document, "y"), 18);
    }

    void aSizePassesThroughOperatorsThatKeepIt() {
        QCOMPARE(sizeIn(openedWithSize(withUnknownOperator(int64), "y", "300").document, "z"), 300);
        const Document document =
            opened(model(input("x", {"6"}) + input("target", {"2"}, int64) + node("Reshape", {"x", "target"}, {"y"}) +
                         node("SplitToSequence", {"x", "target"}, {"parts"}) +
                         node("Cast", {"y"}, {"wider"}, integers("to", {int64}))))
                .document;
        QCOMPARE(sizeIn(document, "y"), 24);
        QCOMPARE(sizeIn(document, "parts"), 24);
        QVERIFY(!sizeIn(document, "wider"));
    }

    void allDescriptionsOfOneNameCount() {
        const std::string graph = input("x", {"batch"}) + node("Mystery", {"x"}, {"y"}, domain("acme")) +
                                  stated("x", {"1"}) + stated("y", {"7", "a"}) + stated("y", {"b", "batch"}) +
                                  stated("y", {"c", "d"}, 0);
        const ImportedDocument import = opened(model(graph), {.dims = {{"batch", "3"}}});
        QCOMPARE(sizeIn(import.document, "y"), 84);
        QVERIFY(import.warnings.empty());
    }

    void theLastInitializerOfOneNameCounts() {
        const std::string graph =
            input("x", {"1"}) + weights("w", {1}) + weights("w", {3}) + node("Add", {"x", "w"}, {"y"});
        QCOMPARE(sizeIn(opened(model(graph)).document, "y"), 12);
    }

    void aDimensionsNameDoesNotFixALengthThatVaries() {
        const std::string picking = input("x", {"n"}) + node("NonZero", {"x"}, {"found"}) +
                                    node("Transpose", {"found"}, {"y"}) + stated("y", {"n", "1"}, int64);
        VERIFY_CONTAINS(tensorNamed(opened(model(picking)).document, "y").details->unknownBecause, "NonZero");
        for (const char* length : {"n", "1"}) {
            const std::string body = input("i", {}, int64) + input("go", {}, boolean) + input("part", {length}) +
                                     node("Concat", {"part", "part"}, {"twice"}, integers("axis", {0})) +
                                     stated("twice", {"n"}) + output("go") + output("twice");
            const std::string doubling = input("x", {"n"}) + constant("count", {3}, true) +
                                         node("Loop", {"count", "", "x"}, {"y"}, subgraph("body", body));
            QCOMPARE(sizeIn(opened(model(doubling)).document, "y"), 32);
        }
    }

    void aSearchIsIncompleteUntilItsDecodersInputsAreGiven() {
        const std::string decoder = input("tokens", {"batch", "length"}, int64) + weights("table", {100, 50}) +
                                    node("Gather", {"table", "tokens"}, {"logits"}) + output("logits");
        const std::string search = model(
            input("ids", {"batch", "3"}, int32) + constant("most", {20}) +
            node("GreedySearch", {"ids", "most"}, {"text"}, domain("com.microsoft") + subgraph("decoder", decoder)) +
            output("text"));
        const Document open = opened(search).document;
        QCOMPARE(sizeIn(open, "text"), 80);
        VERIFY_CONTAINS(tensorNamed(open, "logits").details->unknownBecause, "passes to its subgraphs are unknown");
        const Document given = openedWithSize(search, "tokens", "[1, 3]").document;
        QCOMPARE(sizeIn(given, "logits"), 600);
        for (const char* planner : {"auto", "ccv"}) {
            const Solution solution = solved(given, planner);
            QVERIFY(isComplete(solution.problem()) && solution.faults().empty());
        }
    }

    void theWeightsTellTheSizeOfChannelBlocks() {
        const std::string nchwc = domain("com.microsoft.nchwc");
        const std::string reordering = input("x", {"1", "20", "1", "1"}) + node("ReorderInput", {"x"}, {"y"}, nchwc);
        for (const std::int64_t padded : {24, 32}) {
            const ImportedDocument import =
                opened(model(reordering + weights("w", {16, padded, 1, 1}) + node("Conv", {"y", "w"}, {"z"}, nchwc)));
            QCOMPARE(sizeIn(import.document, "y"), 4 * padded);
            QVERIFY(import.warnings.empty());
        }
        VERIFY_CONTAINS(opened(model(reordering)).warnings.at(0), "taken to pad channels to a multiple of 16");
    }

    void anImportIsAlignedAndSaysWhatItsPlanIs() {
        Document document = opened(folding()).document;
        QCOMPARE(document.options.alignment, 16);
        VERIFY_CONTAINS(document.excludes, "a static plan of the graph as stored");
        QCOMPARE(opened(folding(), {.alignment = 1}).document.options.alignment, 1);
        document.options.alignment.reset();
        QCOMPARE(opened(savedText(document)).document.options.alignmentInForce(), 1);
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

    void warnsWhereItAssumesThatACacheGrows() {
        const std::string heads = domain("com.microsoft") + integers("num_heads", {4}) + integers("kv_num_heads", {2});
        const ImportedDocument import =
            opened(model(input("qkv", {"1", "3", "64"}) + input("past", {"1", "2", "10", "8"}) +
                         node("GroupQueryAttention", {"qkv", "", "", "past", "past"}, {"y", "k", "v"}, heads)));
        VERIFY_CONTAINS(import.warnings.at(0), "its cache is taken to grow");
        QCOMPARE(tensorNamed(import.document, "k").details->shape, (TensorShape{1, 2, 13, 8}));
    }

    void warnsWhereOnnxRuntimeDepartsFromTheSpecification() {
        const std::string window =
            integers("kernel_shape", {3}) + integers("dilations", {2}) + text("auto_pad", "SAME_UPPER");
        const ImportedDocument import =
            opened(model(input("x", {"1", "1", "9"}) + node("MaxPool", {"x"}, {"y"}, window)));
        QCOMPARE(sizeIn(import.document, "y"), 36);
        VERIFY_CONTAINS(import.warnings.at(0), "ONNX Runtime may give a smaller result");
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
            opened(sampleModel(u"unet"_s), {.dims = {{"batch", "1"}, {"height", "256"}, {"width", "256"}}}).document;
        QCOMPARE(problemOf(unet)->live.peak, 16'777'216);
        for (Document document : {unet, opened(sampleModel(u"loop_decoder"_s)).document}) {
            for (std::size_t level = 0; level < reuseLevelWords.words.size(); ++level) {
                document.options.reuse = static_cast<ReuseLevel>(level);
                for (const char* planner : {"auto", "ccv"}) QVERIFY(isComplete(solved(document, planner).problem()));
            }
        }
    }
};

REGISTER_TEST(OnnxTest)
#include "onnx_test.moc"
