#include "tests/support/fixtures.h"

#include "core/base/rng.h"
#include "core/io/export.h"
#include "core/pipeline/pipeline.h"

#include <QFile>

#include <rapidcheck.h>

#include <iostream>
#include <sstream>

namespace stowage::test {

Document documentOf(std::string_view members) {
    return documentIn(fmt::format(R"({{"format": "stowage", "version": 1, {}}})", members));
}

Document documentIn(std::string_view fileContent) {
    return must(readDocumentBytes(fileContent, "test")).document;
}

Document sampleDocument(std::string_view name, const Options& options) {
    const std::string path = sourcePath(formatted("samples/{}", name)).toStdString();
    return must(loadDocument(must(readDocumentFile(path)), {.overrides = options}));
}

Document sampleTrace(std::string_view name, const Options& options) {
    return sampleDocument(fmt::format("traces/{}", name), options);
}

std::string savedText(const Document& document) {
    std::ostringstream text;
    writeDocumentJson(document, text);
    return text.str();
}

std::shared_ptr<const Problem> problemOf(Document document) {
    return std::make_shared<const Problem>(must(buildProblem(std::move(document))));
}

PlanContext briefly() {
    return {.search = {.effort = 0.002}};
}

Solution solved(Document document, std::string_view planner) {
    return must(solve(problemOf(std::move(document)), *must(findPlanner(planner)), briefly()));
}

ItemId itemNamed(const Problem& problem, std::string_view name) {
    for (const ItemId item : problem.items.ids()) {
        if (nameOf(problem, item) == name) return item;
    }
    throw std::runtime_error(fmt::format("no item {}", name));
}

const Tensor& tensorNamed(const Document& document, std::string_view name) {
    for (const Tensor& tensor : document.tensors) {
        if (tensor.name == name) return tensor;
    }
    throw std::runtime_error(fmt::format("no tensor {}", name));
}

std::vector<Bytes> offsetsOf(const Solution& solution) {
    std::vector<Bytes> offsets;
    for (const ItemId item : solution.problem().items.ids()) offsets.push_back(solution.placementOf(item).offset);
    return offsets;
}

QString sourcePath(const QString& relative) {
    return QString::fromUtf8(SOURCE_DIR "/") + relative;
}

std::string contentOf(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw std::runtime_error("cannot read " + path.toStdString());
    return file.readAll().toStdString();
}

std::string pytorchFile(const char* name) {
    return contentOf(sourcePath(u"tests/data/pytorch/"_s + QString::fromUtf8(name)));
}

void writeFile(const QString& path, std::string_view content) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly)) throw std::runtime_error("cannot write " + path.toStdString());
    file.write(QByteArray::fromStdString(std::string(content)));
}

Document stubbornProblem() {
    Document document{.name = "stubborn"};
    Rng rng(1);
    for (Step step = 0; step < 200; ++step) {
        document.tensors.append({.name = fmt::format("t{}", step),
                                 .size = 1000 + rng.fractionOf(9000),
                                 .first = step,
                                 .last = step + 20 + rng.fractionOf(40),
                                 .alignment = 200 + rng.fractionOf(300)});
    }
    return document;
}

Document randomDocument(std::mt19937_64& random, Variety variety) {
    const auto below = [&](std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); };
    Document document{.name = "random", .options = {.alignment = std::array{1, 1, 4, 6}[below(4)]}};
    const Step steps = 1 + below(70);
    const Step stretch = below(4) == 0 ? 9 : 1;  // Sparse steps take another path through the timeline.
    Bytes nextPin = 24 * below(3);
    for (std::int64_t left = below(60); left > 0; --left) {
        Tensor tensor{.name = fmt::format("t{}", left), .size = below(4) == 0 ? 8 * below(4) : below(40)};
        tensor.first = below(steps) * stretch;
        tensor.last = below(20) == 0 ? untilTheEnd : *tensor.first + below(below(5) == 0 ? steps : 4) * stretch;
        if (variety.views && !document.tensors.empty() && below(10) == 0) {
            const auto base = static_cast<TensorId>(below(std::ssize(document.tensors)));
            const Bytes room = *document.tensors[base].size;
            tensor.size = below(room + 1);
            tensor.pool = document.tensors[base].pool;
            tensor.details = TensorDetails{.viewOf = base, .viewOffset = below(room - *tensor.size + 1)};
        } else {
            if (variety.pools && below(5) == 0) tensor.pool = findOrAddPool(document, "gpu");
            if (below(8) == 0) tensor.alignment = 8;
            if (below(15) == 0 && tensor.size > 0) tensor.pin = std::exchange(nextPin, nextPin + 48 + 24 * below(3));
        }
        document.tensors.append(std::move(tensor));
    }
    return document;
}

bool holdsForRandomSeeds(int runs, const std::function<bool(std::mt19937_64&)>& property) {
#ifdef __SANITIZE_ADDRESS__
    runs = std::min(runs, 10 + runs / 8);  // Each takes some thirty times as long there.
#endif
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = runs;
    const auto result = rc::detail::checkTestable(
        [&] {
            std::mt19937_64 random(
                *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())));
            return property(random);
        },
        rc::detail::TestMetadata(), parameters);
    if (result.is<rc::detail::SuccessResult>()) return true;
    rc::detail::printResultMessage(result, std::cerr);
    return false;
}

}  // namespace stowage::test
