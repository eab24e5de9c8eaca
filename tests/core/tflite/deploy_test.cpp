#include "core/io/export.h"
#include "core/io/import.h"
#include "core/model/sizing.h"
#include "core/order/reorder.h"
#include "core/pipeline/pipeline.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"
#include "tests/support/shell.h"
#include "tests/support/tflite_builder.h"
#include "tests/support/vectors.h"

#include <QDirIterator>

using namespace stowage;
using namespace stowage::test;

namespace {

constexpr int convCode = 3;
constexpr int relu = 19;

// Two branches, in the worst order.
TfliteGraph branches() {
    return {.tensors = {{"in", {16}},
                        {"a", {160}},
                        {"b", {160}},
                        {"a2", {16}},
                        {"b2", {16}},
                        {"out", {16}},
                        {"active", {16}},
                        {.name = "weights", .shape = {4}, .constant = true},
                        {"empty", {0}}},
            .inputs = {0},
            .outputs = {6},
            .ops = {{convCode, {0, 7}, {1}},
                    {convCode, {0}, {2}},
                    {convCode, {1}, {3}},
                    {convCode, {2}, {4, 8}},
                    {convCode, {3, 4}, {5}},
                    {relu, {5}, {6}}}};
}

class Folder : public Shell {
public:
    Document open(std::string_view content, const Options& options = {}) const {
        writeFile(path("in"), content);
        return must(loadDocument(must(readDocumentFile(path("in").toStdString())), {.overrides = options}));
    }

    // What the command says, and then its exit status.
    std::string told(const std::string& command) const { return run(command + " 2>&1; printf $?").out; }
};

// So that a field which the schema does not list is an error too.
void closeObjects(nlohmann::json& schema) {
    if (schema.is_object() && schema.contains("properties")) schema["additionalProperties"] = false;
    if (!schema.is_structured()) return;
    for (auto& part : schema) closeObjects(part);
}

std::string validated(const char* schemaName, const std::vector<std::string>& instances) {
    const Folder folder;
    auto schema = nlohmann::json::parse(
        contentOf(sourcePath(u"resources/schemas/%1.schema.json"_s.arg(QString::fromUtf8(schemaName)))));
    closeObjects(schema);
    writeFile(folder.path("schema"), schema.dump());
    std::string command = "${JSONSCHEMA_PYTHON:-/usr/bin/python3} -Wignore -m jsonschema schema";
    for (std::size_t index = 0; index < instances.size(); ++index) {
        command += fmt::format(" -i {}", index);
        writeFile(folder.path(std::to_string(index).c_str()), instances[index]);
    }
    return folder.told(command);
}

}  // namespace

class DeployTest : public QObject {
    Q_OBJECT

private slots:
    void aModelCarriesItsPlanAndOrder() {
        const Folder folder;
        const std::string model = buildTflite({branches()});
        const Solution solution = must(solve(folder.open(model, {.reorder = true})));
        QCOMPARE(solution.total(), 192);
        const std::string written = must(buildPlannedTflite(solution)).content;
        const Solution reopened = must(solve(folder.open(written)));
        QCOMPARE(reopened.planner().id, "recorded");
        QVERIFY(reopened.faults().empty());
        QCOMPARE(offsetsOf(reopened), offsetsOf(solution));

        // A second plan replaces the first, and without a new order the old bytes are all there.
        const Solution loose = solved(folder.open(written), "no-reuse");
        const std::string again = must(buildPlannedTflite(loose)).content;
        QVERIFY(again.ends_with(written) && (again.size() - written.size()) % 64 == 0);
        QCOMPARE(offsetsOf(must(solve(folder.open(again)))), offsetsOf(loose));
    }

    void aResizedModelIsRefused() {
        const Folder folder;
        const std::string model = buildTflite({{.tensors = {{"x", {1, 16}}, {"y", {1, 16}}},
                                                .inputs = {0},
                                                .outputs = {1},
                                                .ops = {{tfliteCode("RELU"), {0}, {1}}}}});
        const auto outcomeFor = [&](const GivenSize& size) {
            Document document = folder.open(model);
            Options options = document.options;
            options.sizes["x"] = size;
            applyEdit(document, must(resizingFor(document, options)).edit);
            return errorOf(buildPlannedTflite(must(solve(document))));
        };
        VERIFY_CONTAINS(outcomeFor({.shape = TensorShape{4, 16}}), "[4, 16], but TFLite Micro cannot resize");
        VERIFY_CONTAINS(outcomeFor({.shape = TensorShape{1, 8}}), "cannot resize");
        VERIFY_CONTAINS(outcomeFor({.bytes = 64}), "cannot resize");
        QCOMPARE(outcomeFor({.shape = TensorShape{1, 16}}), "(no error)");
    }

    void plansThatTheRuntimeCannotHonourAreRefused() {
        const Folder folder;
        const std::string model = buildTflite({branches()});
        const auto refusalOf = [](const Document& document) {
            return errorOf(buildPlannedTflite(must(solve(document))));
        };
        VERIFY_CONTAINS(refusalOf(folder.open(model, {.alignment = 4})), "multiple of 16");
        VERIFY_CONTAINS(refusalOf(folder.open(model, {.reuse = ReuseLevel::InPlace})), "--reuse none");
        VERIFY_CONTAINS(refusalOf(folder.open(model, {.io = IoMode::Outside})), "--io outside");
        VERIFY_CONTAINS(refusalOf(folder.open(model, {.planner = "ccv"})), "one arena");
        VERIFY_CONTAINS(refusalOf(folder.open(savedText(folder.open(model)))), "the .tflite file itself");
        VERIFY_CONTAINS(refusalOf(folder.open(buildTflite({branches()}, {0, 1, 9, 0, 0, 0, 0, 0, 0, 0, -1, -1}),
                                              {.planner = "auto"})),
                        "on purpose");

        Document document = folder.open(model);
        document.tensors.edit(TensorId{1}).last = 1;
        VERIFY_CONTAINS(refusalOf(document), "what-if");
        VERIFY_CONTAINS(errorOf(buildCHeader(must(solve(document)))), "what-if");

        document = folder.open(model);
        TfliteGraph regenerated = branches();
        regenerated.tensors[1].shape = {1600};
        writeFile(folder.path("in"), buildTflite({regenerated}));
        writeFile(folder.path("out.tflite"), "precious");
        QVERIFY(!exportPlan(must(solve(document)), folder.path("out.tflite").toStdString()));
        QCOMPARE(contentOf(folder.path("out.tflite")), "precious");
    }

    void aHeaderCompilesWhateverTheNames() {
        const Folder folder;
        Document document{.name = "3d */ net", .options = {.alignment = 8}};
        std::string expected;
        for (const std::string name :
             {"a/b", "a.b", "A_B_2", "\xC3\xA9", "*/ \"x\\", "?\?/", "int", "line\nbreak7", "__"}) {
            document.tensors.append({.name = name, .size = 5, .first = 0, .last = 0});
            expected += name + '|';
        }
        const Solution solution = solved(document, "no-reuse");
        must(exportPlan(solution, folder.path("plan.h").toStdString()));
        writeFile(folder.path("main.c"), R"(#include "plan.h"
#include <stdio.h>
#define SHOW(name, arena, offset, size) printf("%s|", name);
int main(void) {
    MODEL_3D_NET_TENSORS(SHOW)
    printf("%d %d %d:", MODEL_3D_NET_ARENA_SIZE, MODEL_3D_NET_ALIGNMENT, MODEL_3D_NET_OFFSET_A_B_2);
    return 0;
}
)");
        for (const std::string_view language : {"c -std=c99", "c++ -std=c++11"}) {
            const std::string said = folder.told(
                fmt::format("c++ -x{} -Wall -Wextra -pedantic -Werror main.c -o main 2>&1 && ./main", language));
            QVERIFY2(said == expected + "72 8 16:0", said.c_str());
        }
    }

    void realOutputFollowsTheSchemas() {
        std::vector<std::string> documents;
        std::vector<std::string> plans;
        const auto add = [&](const Document& document) {
            documents.push_back(savedText(document));
            plans.push_back(exported(must(solve(document, briefly()))).dump());
        };
        for (QDirIterator files(sourcePath(u"samples"_s), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const Import import = must(readFile(files.next().toStdString()));
            const auto* imported = std::get_if<ImportedDocument>(&import);
            if (!imported) continue;
            add(imported->document);
            if (!imported->document.tfliteModels.empty())
                add(must(loadDocument(*imported, {.overrides = {.target = "cmsis-nn-dsp"}})));
            if (imported->origin == FileOrigin::Document) documents.push_back(contentOf(files.filePath()));
        }
        QVERIFY(holdsForRandomSeeds(10, [&](std::mt19937_64& random) {
            Document document = randomGraph(random);
            document.options = {.reuse = ReuseLevel::Fusion, .reorder = true, .capacity = {{allPools, 4096}}};
            add(document);
            add(randomDocument(random));
            return true;
        }));
        for (const std::string& said : {validated("document", documents), validated("plan", plans)})
            QVERIFY2(said == "0", said.c_str());
        VERIFY_CONTAINS(validated("document", {R"({"format": "stowage", "version": 1, "tensors": [{"size": -1}]})"}),
                        "'name' is a required property");
    }
};

REGISTER_TEST(DeployTest)
#include "deploy_test.moc"
