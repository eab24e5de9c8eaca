// The ai.onnx.ml operators: classical models, and the preparation of their features.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// An input with one axis is a single row of features.
Dim rowCount(const Call& call) {
    return call.shape(0).size() == 1 ? 1 : call.length(0, 0);
}

void setRows(Call& call, Type type, Dim columns) {
    call.out().type = type;
    call.out().shape = {rowCount(call), columns};
}

std::int64_t classCount(const Call& call) {
    return std::max({call.entryCount("classlabels_strings"), call.entryCount("classlabels_ints"),
                     call.entryCount("classlabels_int64s")});
}

void setLabelsAndScores(Call& call, Dim scoresInRow) {
    call.out().type = call.entryCount("classlabels_strings") > 0 ? Type::String : Type::Int64;
    call.out(1).type = Type::Float;
    call.out().shape = {rowCount(call)};
    call.out(1).shape = {rowCount(call), scoresInRow};
}

// A classifier of two classes may have one set of coefficients, and still gives two scores.
void linearClassifier(Call& call) {
    const std::int64_t intercepts = call.entryCount("intercepts");
    const bool scoresEachClass = intercepts == 0 || (intercepts == 1 && classCount(call) == 2);
    setLabelsAndScores(call, scoresEachClass ? classCount(call) : intercepts);
}

// With support vectors and without probabilities, there is a score for each pair of classes.
void supportVectorClassifier(Call& call) {
    const std::int64_t classes = classCount(call);
    const bool hasVectors =
        std::ranges::any_of(call.integers("vectors_per_class"), [](auto count) { return count > 0; });
    const bool scoresPairs = hasVectors && call.entryCount("prob_a") == 0;
    setLabelsAndScores(call, scoresPairs ? std::max<std::int64_t>(classes * (classes - 1) / 2, 2) : classes);
}

void extractFeatures(Call& call) {
    const Dim count = product(call.shape(1));
    call.out().shape = call.shape(0).size() == 1 ? Shape{1, count} : withLast(call.shape(0), count);
}

void vectorizeFeatures(Call& call) {
    Dim columns = 0;
    for (const std::int64_t length : call.integers("inputdimensions")) columns = columns + length;
    setRows(call, Type::Float, columns);
}

void encodeOneHot(Call& call) {
    call.out().type = Type::Float;
    call.out().shape =
        joined(call.shape(0), {std::max(call.entryCount("cats_int64s"), call.entryCount("cats_strings"))});
}

// Strings become integers, and integers become strings.
void mapCategories(Call& call) {
    const Type from = call.in(0).type;
    const Type to = from == Type::String ? Type::Int64 : Type::String;
    copyShapeWithType(call, from == Type::Unknown ? Type::Unknown : to);
}

void encodeLabels(Call& call) {
    if (call.node().opset < 2) {
        mapCategories(call);
        return;
    }
    const proto::Attribute* values = call.attribute("values_tensor");
    Type type = values && values->tensor ? values->tensor->type : Type::String;
    if (call.entryCount("values_int64s") > 0) type = Type::Int64;
    if (call.entryCount("values_floats") > 0) type = Type::Float;
    copyShapeWithType(call, type);
}

void castMap(Call& call) {
    const std::string target = call.text("cast_to", "TO_FLOAT");
    call.out().type = target == "TO_INT64" ? Type::Int64 : Type::Float;
    if (target == "TO_STRING") call.out().type = Type::String;
    call.out().shape = {1, call.text("map_form") == "SPARSE" ? call.integer("max_map", 1) : Dim()};
}

void vectorizeDictionary(Call& call) {
    call.out().shape = {1, std::max(call.entryCount("string_vocabulary"), call.entryCount("int64_vocabulary"))};
}

void zipMap(Call& call) {
    call.out() = {.type = Type::Float, .isSequence = true};
    throw ShapeUnknown("maps have no fixed size");
}

constexpr auto machineLearningTable = std::to_array<Rule>({
    {"Binarizer Imputer", copyInputShape, Kind::ElementWise},
    {"Scaler", [](Call& call) { copyShapeWithType(call, Type::Float); }, Kind::ElementWise},
    {"Normalizer", [](Call& call) { copyShapeWithType(call, Type::Float); }, Kind::RowWise},
    {"ArrayFeatureExtractor", extractFeatures},
    {"FeatureVectorizer", vectorizeFeatures},
    {"OneHotEncoder", encodeOneHot},
    {"CategoryMapper", mapCategories},
    {"LabelEncoder", encodeLabels},
    {"CastMap", castMap},
    {"DictVectorizer", vectorizeDictionary},
    {"ZipMap", zipMap},

    {"LinearRegressor", [](Call& call) { setRows(call, Type::Float, call.integer("targets", 1)); }},
    {"SVMRegressor", [](Call& call) { setRows(call, Type::Float, 1); }},
    {"TreeEnsembleRegressor", [](Call& call) { setRows(call, Type::Float, call.integer("n_targets")); }},
    {"TreeEnsemble", [](Call& call) { setRows(call, call.in(0).type, call.integer("n_targets")); }},
    {"LinearClassifier", linearClassifier},
    {"SVMClassifier", supportVectorClassifier},
    {"TreeEnsembleClassifier", [](Call& call) { setLabelsAndScores(call, classCount(call)); }},
});

}  // namespace

std::span<const Rule> machineLearningRules() {
    return machineLearningTable;
}

}  // namespace stowage::onnx
