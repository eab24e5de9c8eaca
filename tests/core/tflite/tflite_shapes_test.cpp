// Which shape a TFLite tensor gets: the stored one, its operator's, or none.
#include "core/model/sizing.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/tflite_builder.h"

#include <fmt/ranges.h>

using namespace stowage;
using namespace stowage::test;

namespace {

constexpr std::int8_t int32 = 2;

TfliteOp op(std::string_view type, TfliteNumbers inputs, TfliteNumbers outputs, TfliteOptions options = {}) {
    return {tfliteCode(type), std::move(inputs), std::move(outputs), std::move(options)};
}

TfliteOp custom(TfliteNumbers inputs, TfliteNumbers outputs) {
    return {
        .code = tfliteCode("CUSTOM"), .inputs = std::move(inputs), .outputs = std::move(outputs), .customCode = "Own"};
}

// Returns a tensor as a current converter stores it, with 1 in place of each dynamic length.
TfliteTensor dynamic(std::string name, const TfliteNumbers& signature, std::int8_t type = 9) {
    TfliteTensor tensor{
        .name = std::move(name), .shape = signature, .type = type, .signature = signature, .hasRank = true};
    std::ranges::replace(tensor.shape, -1, 1);
    return tensor;
}

// An opened model, whose tensors can be given sizes. The first tensor is its input.
class Model {
public:
    Model(std::vector<TfliteTensor> tensors, std::vector<TfliteOp> ops, std::vector<TfliteGraph> subgraphs = {}) {
        subgraphs.insert(subgraphs.begin(), {.tensors = std::move(tensors), .inputs = {0}, .ops = std::move(ops)});
        document = documentIn(buildTflite(subgraphs));
        give({});
    }

    void give(GivenSizes sizes) {
        Options options = document.options;
        options.sizes = std::move(sizes);
        Resizing resizing = must(resizingFor(document, options));
        warnings = fmt::to_string(fmt::join(resizing.warnings, "\n"));
        applyEdit(document, std::move(resizing.edit));
    }

    void resize(const std::string& name, const TensorShape& shape) { give({{name, {.shape = shape}}}); }

    // Returns -1 for an unknown size.
    Bytes size(std::string_view name) const { return sizeOf(tensorNamed(document, name)).value_or(-1); }
    std::string cause(std::string_view name) const { return tensorNamed(document, name).details->unknownBecause; }

    Document document;
    std::string warnings;
};

TfliteGraph subgraphOf(const std::string& name, std::string_view type) {
    return {.tensors = {dynamic(name + " in", {-1, 4}), dynamic(name + " out", {-1, 4})},
            .inputs = {0},
            .outputs = {1},
            .ops = {op(type, type == "RELU" ? TfliteNumbers{0} : TfliteNumbers{0, 0}, {1})}};
}

}  // namespace

class TfliteShapesTest : public QObject {
    Q_OBJECT

private slots:
    void aReshapeKeepsItsBytesWhateverIsStored() {
        for (const TfliteNumbers& stored : {TfliteNumbers{-1, 4}, {}, {1, 1}, {2, 4}, {100, 4}}) {
            for (const TfliteTensor& target : {tfliteVector({-1, 4}), {"run-time", {2}, int32}}) {
                const Model model({{"x", {1, 10, 8}}, target, {"y", stored}, {"z", {}}},
                                  {op("RESHAPE", {0, 1}, {2}), op("TANH", {2}, {3})});
                QCOMPARE(model.size("y"), 80);
                QCOMPARE(model.size("z"), 80);
                VERIFY_CONTAINS(model.warnings, "placeholders for some shapes");
            }
        }
    }

    void detectionsAreSizedByTheirOptions() {
        TfliteOp detect = custom({0, 0, 0}, {1, 2, 3, 4});
        detect.customCode = "TFLite_Detection_PostProcess";
        detect.customOptions = {{"max_detections", 10}, {"max_classes_per_detection", 1}};
        const std::vector<TfliteTensor> tensors{{"x", {1, 50, 4}}, {"boxes"}, {"classes"}, {"scores"}, {"count"}};
        const Model model(tensors, {detect});
        QCOMPARE(model.size("boxes"), 160);
        QCOMPARE(model.size("scores"), 40);
        QCOMPARE(model.size("count"), 4);
        detect.customOptions.clear();
        VERIFY_CONTAINS(Model(tensors, {detect}).warnings, "it lacks the option max_detections");
    }

    void aSizeThatDependsOnDataIsUnknownUntilItIsGiven() {
        Model model({{"x", {10}}, dynamic("found", {-1, 1}), dynamic("rows", {-1}), dynamic("shape", {2}, int32)},
                    {op("WHERE", {0}, {1}), op("GATHER_ND", {0, 1}, {2}), op("SHAPE", {1}, {3})});
        QCOMPARE(model.size("rows"), -1);
        QCOMPARE(model.cause("rows"), "op 'where_0' (WHERE): its size depends on the data");
        QCOMPARE(model.size("shape"), 8);
        model.resize("found", {6, 1});
        QCOMPARE(model.size("rows"), 6);
        model.give({{"found", {.bytes = 7}}});
        QCOMPARE(model.size("rows"), 7);
    }

    void aRunTimeArgumentLeavesOnlyAFixedShape() {
        const auto filled = [](const TfliteTensor& result) {
            return Model({{"lengths", {2}, int32}, {"value"}, result}, {op("FILL", {0, 1}, {2})});
        };
        VERIFY_CONTAINS(filled(dynamic("y", {-1, -1})).cause("y"), "known only at run time");
        VERIFY_CONTAINS(filled({"y"}).cause("y"), "known only at run time");
        VERIFY_CONTAINS(filled({"y", {1, 1}}).warnings, "may be placeholders");
        QCOMPARE(filled(dynamic("y", {2, 3})).size("y"), 6);
        QCOMPARE(filled(dynamic("y", {2, 3})).warnings, "");
    }

    void aFixedShapeStaysAsStoredWithAWarningIfItIsWrong() {
        const Model wrong({{"x", {100}}, {"y", {50}}}, {op("RELU", {0}, {1})});
        QCOMPARE(wrong.size("y"), 50);
        VERIFY_CONTAINS(wrong.warnings, "'y' as int8 [50] (its operator gives [100])");
        QCOMPARE(Model({{"x", {100}}, {"y", {100}}}, {op("RELU", {0}, {1})}).warnings, "");
        QCOMPARE(Model({{"x", {100}}, {"y", {50}}}, {custom({0}, {1})}).warnings, "");
        VERIFY_CONTAINS(Model({{"x", {100}}, {"y"}}, {custom({0}, {1})}).warnings, "may be placeholders");
    }

    void aNewShapeCarriesThroughAndCanBeTakenBack() {
        Model model({dynamic("x", {-1, 8}), dynamic("a", {-1, 8}), dynamic("y", {-1, 8}), dynamic("own", {-1, 8})},
                    {op("RELU", {0}, {1}), op("ADD", {1, 0}, {2}), custom({2}, {3})});
        const Document original = model.document;
        VERIFY_CONTAINS(model.warnings, "dynamic dimensions are planned at the sizes stored in the file");
        model.resize("x", {5, 8});
        QCOMPARE(model.size("y"), 40);
        QCOMPARE(model.cause("own"), "op 'own_2' (Own): there is no shape rule for it");
        QCOMPARE(model.warnings, "");
        model.give({});
        QVERIFY(model.document == original);
        VERIFY_CONTAINS(errorOf(resizingFor(original, {.sizes = {{"x", {.shape = TensorShape{1LL << 31}}}}})), "2^31");
        const GivenSize retyped{.shape = TensorShape{1}, .dtype = "float64"};
        VERIFY_CONTAINS(errorOf(resizingFor(original, {.sizes = {{"x", retyped}}})), "cannot take another type");
    }

    void bytesThatSettleNoShapeDoNotCarryThrough() {
        Model model({{"x", {8}}, {"y", {8}}}, {op("RELU", {0}, {1})});
        model.give({{"x", {.bytes = 100}}});
        QCOMPARE(model.size("x"), 100);
        VERIFY_CONTAINS(model.warnings, "does not carry through");
    }

    void aComputedShapeFollowsTheInput() {
        const TfliteOptions takeOne{32, {{4, 1}}};
        Model model({dynamic("x", {-1, 6}),
                     {"shape", {2}, int32},
                     tfliteVector({0}),
                     tfliteVector({1}),
                     {"batch", {}, int32},
                     {"doubled", {}, int32},
                     {"lengths", {2}, int32},
                     dynamic("y", {-1, -1})},
                    {op("SHAPE", {0}, {1}), op("STRIDED_SLICE", {1, 2, 3, 3}, {4}, takeOne), op("ADD", {4, 4}, {5}),
                     op("PACK", {4, 5}, {6}), op("FILL", {6, 4}, {7})});
        QCOMPARE(model.size("y"), 2);
        model.resize("x", {5, 6});
        QCOMPARE(model.size("y"), 50);
    }

    void computedPaddingFollowsTheInput() {
        Model model({dynamic("x", {-1, -1}),
                     {"shape", {2}, int32},
                     tfliteVector({0, 1}),
                     {"pairs", {2, 2}, int32},
                     tfliteVector({0, 0}),
                     tfliteVector({2, 2}),
                     tfliteVector({1, 1}),
                     {"sliced", {2, 2}, int32},
                     dynamic("y", {-1, -1})},
                    {op("SHAPE", {0}, {1}), op("PACK", {2, 1}, {3}, {59, {{1, 1}}}),
                     op("STRIDED_SLICE", {3, 4, 5, 6}, {7}), op("PAD", {0, 7}, {8})});
        model.resize("x", {3, 5});
        QCOMPARE(model.size("y"), (0 + 3 + 3) * (1 + 5 + 5));
    }

    void anEinsumsMergedAxesFollowTheInput() {
        Model model({dynamic("x", {-1, 2, 4}),
                     {"shape", {3}, int32},
                     tfliteVector({0, 0, 1}),
                     tfliteVector({2}),
                     {"merged", {2}, int32},
                     dynamic("y", {-1, 4})},
                    {op("SHAPE", {0}, {1}), op("UNSORTED_SEGMENT_PROD", {1, 2, 3}, {4}), op("RESHAPE", {0, 4}, {5})});
        model.resize("x", {3, 2, 4});
        QCOMPARE(tensorNamed(model.document, "y").details->shape, (TensorShape{6, 4}));
    }

    void anOperatorThatCannotRunIsNamed() {
        Model model({{"x", {1, 8}}, tfliteVector({2, 4}), {"y", {2, 4}}}, {op("RESHAPE", {0, 1}, {2})});
        model.resize("x", {3, 8});
        QCOMPARE(model.size("y"), -1);
        QCOMPARE(model.warnings,
                 "with these shapes, op 'reshape_0' (RESHAPE) cannot run: [3, 8] cannot be reshaped to [2, 4]");
    }

    void aSubgraphHasRoomForItsLargestCall() {
        const TfliteOptions composite{21, {{1, 1}}, true};
        Model model({dynamic("x", {-1, 4}), dynamic("y", {-1, 4}), {"fixed", {2, 4}}, {"z", {2, 4}}},
                    {op("STABLEHLO_COMPOSITE", {0}, {1}, composite), op("STABLEHLO_COMPOSITE", {2}, {3}, composite)},
                    {subgraphOf("body", "RELU")});
        QCOMPARE(model.size("body out"), 8);
        model.resize("x", {5, 4});
        QCOMPARE(model.size("y"), 20);
        QCOMPARE(model.size("z"), 8);
        QCOMPARE(model.size("body out"), 20);
    }

    void branchesMustAgree() {
        const auto choosing = [](std::string_view otherType) {
            Model model({dynamic("x", {-1, 4}), {"flag"}, dynamic("y", {-1, 4})},
                        {op("IF", {1, 0}, {2}, {92, {{0, 1}, {1, 2}}})},
                        {subgraphOf("then", "RELU"), subgraphOf("else", otherType)});
            model.resize("x", {3, 4});
            return model;
        };
        QCOMPARE(choosing("ADD").size("y"), 12);
        QCOMPARE(choosing("CONCATENATION").size("else out"), 24);
        VERIFY_CONTAINS(choosing("CONCATENATION").cause("y"), "its branches give different shapes");
    }

    void aLoopMustKeepItsShapes() {
        const auto looping = [](std::string_view bodyType) {
            return Model({dynamic("x", {-1, 4}), dynamic("y", {-1, 4})},
                         {op("WHILE", {0}, {1}, {93, {{0, 1}, {1, 2}}})},
                         {subgraphOf("condition", "RELU"), subgraphOf("body", bodyType)});
        };
        Model steady = looping("ADD");
        steady.resize("x", {3, 4});
        QCOMPARE(steady.size("y"), 12);
        QCOMPARE(steady.size("condition in"), 12);
        for (const char* name : {"y", "condition in", "body in", "body out"})
            VERIFY_CONTAINS(looping("CONCATENATION").cause(name), "the loop changes its shape");
    }

    void aVariableThatIsAssignedAnotherShapeIsUnknown() {
        Model model({{"x", {1, 4}}, {"handle", {}, 13}, {"earlier", {1, 4}}},
                    {op("VAR_HANDLE", {}, {1}), op("READ_VARIABLE", {1}, {2}), op("ASSIGN_VARIABLE", {1, 0}, {})});
        QCOMPARE(model.warnings, "");
        model.resize("x", {2, 4});
        VERIFY_CONTAINS(model.cause("earlier"), "a variable is assigned another shape");
    }
};

REGISTER_TEST(TfliteShapesTest)
#include "tflite_shapes_test.moc"
