#include "tests/support/sized_model.h"

#include "core/model/sizing.h"
#include "tests/support/fixtures.h"

namespace stowage::test {
namespace {

class PlainSizeInference : public SizeInference {
public:
    Result<Sizes> sizes(const DimensionValues& dimensions, const GivenSizes& given) const override {
        const std::int64_t rows = dimensions.at("batch") * dimensions.at("seq");
        if (dimensions.at("total") > 1'000'000) return fail("a size overflows");
        Sizes sizes{.bySource = {{"x", {.bytes = rows * 100}},
                                 {"scores", {.bytes = rows * dimensions.at("total")}},
                                 {"picked", {.unknownBecause = "NonZero depends on values"}},
                                 {"doubled", {.unknownBecause = "it follows from 'picked'"}}}};
        if (dimensions.at("seq") > 1000) sizes.bySource["scores"] = {.unknownBecause = "there are too few positions"};
        if (const auto picked = given.find("picked"); picked != given.end()) {
            const Bytes bytes = picked->second.shape ? picked->second.shape->back() : *picked->second.bytes;
            sizes.bySource["picked"] = {.bytes = bytes};
            sizes.bySource["doubled"] = {.bytes = 2 * bytes};
        }
        return sizes;
    }
};

}  // namespace

Document sizedModel(bool picking) {
    Document document{.name = "sized",
                      .options = {.reuse = ReuseLevel::None},
                      .dimensions = {"batch", "seq", "total", "idle"},
                      .sizeInference = std::make_shared<PlainSizeInference>()};
    const auto sizes = must(document.sizeInference->sizes(must(dimensionValues(document, {})), {}));
    const std::array<std::string, 4> names{"x", "scores", "picked", "doubled"};
    for (const std::string& name : std::span(names).first(picking ? 4 : 2)) {
        Tensor tensor{.name = name};
        tensor.details = TensorDetails{.source = name};
        applySize(tensor, sizes.bySource.at(name));
        const std::size_t index = document.tensors.size();
        document.tensors.append(std::move(tensor));
        if (index == 0) continue;
        document.ops.append({.name = "make " + name,
                             .inputs = {static_cast<TensorId>(index - 1)},
                             .outputs = {static_cast<TensorId>(index)}});
    }
    return document;
}

Document bound(Document document, std::initializer_list<std::pair<std::string, std::string>> dims) {
    Options options = document.options;
    for (const auto& [name, text] : dims) options.dims[name] = text;
    applyEdit(document, must(resizingFor(document, options)).edit);
    return document;
}

}  // namespace stowage::test
