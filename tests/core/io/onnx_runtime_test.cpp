// Single nodes that were run in ONNX Runtime 1.26 on an x86-64 processor with AVX-512, and the results that it gave.
//
// Each line of tests/data/vectors/onnx-runtime.jsonl has the operator with its domain, the opset, the attributes that
// bear on shapes, and the inputs and results. "int64[2]=3,5" is a constant, and "-" is omitted. `unknown` lists the
// results whose size cannot be known before the run.
#include "core/io/onnx/inference.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

using namespace stowage;
using namespace stowage::test;

namespace {

using namespace stowage::onnx;
using Json = nlohmann::json;

QStringList wordsOf(const Json& text) {
    return QString::fromStdString(text.get<std::string>()).split(u' ');
}

Numbers numbersOf(const Json& list) {
    Numbers numbers;
    for (const Json& number : list)
        numbers.push_back(number.is_number_integer() ? Number(number.get<std::int64_t>()) : number.get<float>());
    return numbers;
}

Json listOf(const QString& entries) {
    return Json::parse('[' + entries.toStdString() + ']');
}

// A map is written as the type of its values, without a shape.
Value tensorOf(const QString& text) {
    Value value{.type = typeFromName(text.section(u'[', 0, 0).toStdString())};
    if (!text.contains(u'[')) return value;
    const auto lengths = listOf(text.section(u'[', 1).section(u']', 0, 0)).get<Integers>();
    value.shape = Shape(lengths.begin(), lengths.end());
    if (text.contains(u'=')) value.numbers = numbersOf(listOf(text.section(u'=', 1)));
    return value;
}

proto::Attribute attributeOf(const std::string& name, const Json& value) {
    const Json list = value.is_array() ? value : Json::array({value});
    if (name.ends_with("_tensor")) return {.name = name, .tensor = tensorOf(wordsOf(value).front())};
    if (list.front().is_string()) return {.name = name, .texts = list.get<std::vector<std::string>>()};
    return {.name = name, .numbers = numbersOf(list)};
}

proto::Model modelOf(const Json& run) {
    const QString op = wordsOf(run["op"]).front();
    proto::Model model;
    proto::Node& node = model.graph.nodes.emplace_back();
    node.type = op.section(u'.', -1).toStdString();
    node.domain = op.section(u'.', 0, -2).toStdString();
    model.opsets[node.domain] = run["opset"].get<std::int64_t>();
    for (const QString& input : wordsOf(run["in"])) {
        node.inputs.push_back(input == u"-" ? "" : fmt::format("input {}", node.inputs.size()));
        if (input != u"-") model.graph.initializers.push_back({node.inputs.back(), tensorOf(input)});
    }
    for (const QString& result : wordsOf(run["out"]))
        node.outputs.push_back(result == u"-" ? "" : fmt::format("result {}", node.outputs.size()));
    const Json attributes = run.value("attributes", Json::object());
    for (const auto& [name, value] : attributes.items()) node.attributes.push_back(attributeOf(name, value));
    return model;
}

enum class Inputs : std::uint8_t { AsRun, WithoutShapes };

// Returns a line for each result that differs from the run. Whatever is inferred must be true, even in part.
QStringList faultsOf(const Json& run, Inputs inputs) {
    proto::Model model = modelOf(run);
    for (proto::Tensor& input : model.graph.initializers) {
        if (inputs == Inputs::WithoutShapes) input.value = {.type = input.value.type};
    }
    const Program program = link(model);
    const DimensionValues dimensions;
    const GivenSymbols given;
    const Inference inference(program, dimensions, given);
    const QStringList results = wordsOf(run["out"]);
    const auto unknown = run.value("unknown", Integers());
    QStringList faults;
    for (qsizetype index = 0; index < results.size(); ++index) {
        const auto symbol = program.main.nodes.front().outputs[index];
        if (!symbol) continue;
        const Value& got = *inference.valueOf(*symbol);
        const Value truth = tensorOf(results[index]);
        const bool mayBeUnknown = inputs == Inputs::WithoutShapes || std::ranges::count(unknown, index) > 0;
        const bool shapeAgrees = !got.shape || (truth.shape && areCompatible(*got.shape, *truth.shape));
        const bool sizeAgrees = bytesOf(got) ? bytesOf(got) == bytesOf(truth) : mayBeUnknown && !got.whyUnknown.empty();
        if (got.type != truth.type || !shapeAgrees || !sizeAgrees)
            faults << formatted("{}: result {} is {}{} ({})", run.dump(), index, nameOf(got.type),
                                got.shape ? describe(*got.shape) : "", got.whyUnknown);
    }
    return faults;
}

int reportFaults(Inputs inputs) {
    int count = 0;
    for (const Json& run : vectorsOf("onnx-runtime")) {
        for (const QString& fault : faultsOf(run, inputs)) {
            qInfo("%s", qPrintable(fault));
            ++count;
        }
    }
    return count;
}

}  // namespace

class OnnxRuntimeTest : public QObject {
    Q_OBJECT

private slots:
    void everyResultIsAsOnnxRuntimeGaveIt() { QCOMPARE(reportFaults(Inputs::AsRun), 0); }

    // A shape from the file or from the user is combined with the rule's type, so that type must hold without shapes.
    void typesAreRightWhereShapesAreUnknown() { QCOMPARE(reportFaults(Inputs::WithoutShapes), 0); }
};

REGISTER_TEST(OnnxRuntimeTest)
#include "onnx_runtime_test.moc"
