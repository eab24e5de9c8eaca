// ONNX's own node tests, with the output shapes that they state taken out. ONNX_NODE_TESTS names another release's.
#include "core/io/onnx/inference.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <QDir>

#include <set>

using namespace stowage;
using namespace stowage::test;

namespace {

using namespace stowage::onnx;

enum class Outcome : std::uint8_t { Exact, Unknown, Wrong, NotOfTensors };

void clearDeclaredResults(proto::Graph& graph) {
    graph.others.clear();
    for (proto::ValueInfo& output : graph.outputs) output.type = {};
}

// The inputs become constants, since many of these tests pass a shape as one.
Outcome tryCase(const QDir& folder, std::string& lastType) {
    // Older releases store bfloat16 as uint16, so the type is the one that the model states.
    const auto tensorIn = [&](const char* kind, std::size_t index, Type type) {
        Value value =
            proto::readTensor(contentOf(folder.filePath(formatted("test_data_set_0/{}_{}.pb", kind, index)))).value;
        if (std::exchange(value.type, type) != type) value.numbers.reset();
        return value;
    };
    proto::Model model = proto::readModel(contentOf(folder.filePath(u"model.onnx"_s)));
    proto::Graph& graph = model.graph;
    lastType = graph.nodes.back().type;
    const bool optional = folder.dirName().contains(u"_opt"_s);
    const auto isSequence = [](const proto::ValueInfo& info) { return info.type.isSequence; };
    if (optional || graph.nodes.back().domain.starts_with("ai.onnx.preview") ||
        std::ranges::any_of(graph.inputs, isSequence) || std::ranges::any_of(graph.outputs, isSequence))
        return Outcome::NotOfTensors;
    for (std::size_t index = 0; index < graph.inputs.size(); ++index)
        graph.initializers.push_back(
            {graph.inputs[index].name, tensorIn("input", index, graph.inputs[index].type.type)});
    const std::vector<proto::ValueInfo> outputs = graph.outputs;
    clearDeclaredResults(graph);

    const Program program = link(model);
    const DimensionValues dimensions;
    const GivenSymbols given;
    const Inference inference(program, dimensions, given);
    Outcome outcome = inference.warnings().empty() ? Outcome::Exact : Outcome::Wrong;
    for (std::size_t index = 0; index < graph.outputs.size() && outcome != Outcome::Wrong; ++index) {
        const Value& got = *inference.valueOf(program.main.outputs[index]);
        const Value wanted = tensorIn("output", index, outputs[index].type.type);
        const auto agrees = [](Dim length, Dim truth) { return !length || length == truth; };
        const auto isTrue = [](Number number, Number truth) {
            return number.isNan() || (number - truth).abs() <= 1e-4 * truth.abs();
        };
        if (!got.shape || !product(*got.shape)) outcome = Outcome::Unknown;
        if (got.shape && (got.type != wanted.type || !std::ranges::equal(*got.shape, *wanted.shape, agrees)))
            outcome = Outcome::Wrong;
        if (got.numbers && wanted.numbers && isInteger(got.type) &&
            !std::ranges::equal(*got.numbers, *wanted.numbers, isTrue))
            outcome = Outcome::Wrong;
    }
    return outcome;
}

}  // namespace

class OnnxRulesTest : public QObject {
    Q_OBJECT

private slots:
    void noShapeIsWrongAndOnlyDataDependentOnesAreUnknown() {
        const std::set<std::string> dependOnData{"ImageDecoder", "NonMaxSuppression", "StringNormalizer", "StringSplit",
                                                 "Unique"};
        const QDir root(qEnvironmentVariable("ONNX_NODE_TESTS", u"/usr/share/libonnx-testdata/data/node"_s));
        std::map<Outcome, int> counts;
        QStringList faults;
        for (const QString& name : root.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            std::string type;
            const Outcome outcome = tryCase(root.filePath(name), type);
            ++counts[outcome];
            // Half-precision values are not followed.
            const bool excused = name.startsWith(u"test_range"_s) && name.contains(u"float16"_s);
            if (outcome == Outcome::Wrong) faults << u"wrong:"_s + name;
            if (outcome == Outcome::Unknown && !dependOnData.contains(type) && !excused) faults << u"unknown:"_s + name;
        }
        qInfo("%d exact, %d unknown, %d not of tensors", counts[Outcome::Exact], counts[Outcome::Unknown],
              counts[Outcome::NotOfTensors]);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u' ')));
        QVERIFY(counts[Outcome::Exact] > 800);
    }
};

REGISTER_TEST(OnnxRulesTest)
#include "onnx_rules_test.moc"
