#include "core/explain/call_tree.h"
#include "core/explain/changes.h"
#include "core/io/export.h"
#include "core/verify/caveats.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <QDir>

using namespace stowage;
using namespace stowage::test;

// The folder was dumped by jaxlib 0.10.2, and the sample by 0.4.38. The expected sizes are those of memory_analysis().
namespace {

Result<ImportedDocument> readDump(const QString& file = {}, std::optional<std::string> module = {}) {
    return readDocumentFile(sourcePath(u"tests/data/xla/"_s + file).toStdString(), {.part = std::move(module)});
}

Document trainingStep() {
    return sampleDocument("xla/train_step-buffer-assignment.txt.gz");
}

std::map<std::string, Bytes> poolSizesOf(const Solution& solution) {
    std::map<std::string, Bytes> sizes;
    for (const Arena& arena : solution.plan().arenas)
        sizes[solution.problem().document.pools[arena.pool]] += arena.size;
    return sizes;
}

Document moduleOf(std::string_view allocations, std::string_view ranges) {
    return documentIn(
        fmt::format("BufferAssignment:\n{}\nHloLiveRange (max 3):\nInstructionSequence:\n0:a\n1:b\n2:c\n"
                    "BufferLiveRange:\n{}\nLive ranges at 1 (peak):\n",
                    allocations, ranges));
}

}  // namespace

class XlaTest : public QObject {
    Q_OBJECT

private slots:
    void thePoolsAddUpToXlasOwnTotal() {
        const ImportedDocument import = must(readDump({}, "branchy"));
        QVERIFY(import.warnings.empty() && import.contradictions.empty());
        const Solution own = must(solve(import.document));
        QVERIFY(own.faults().empty());
        auto sizes = poolSizesOf(own);
        QCOMPARE(sizes["temp"], 88408);
        QCOMPARE(sizes["parameters"], 24004);
        QCOMPARE(sizes["outputs"], 114440);
        QCOMPARE(own.total(), import.document.parts->front().size);
        QCOMPARE(poolSizesOf(must(solve(trainingStep())))["temp"], 46931968);
    }

    void anyFileOfAModuleOpensIt() {
        const Document whole = must(readDump({}, "jit_branchy")).document;
        const QStringList files = QDir(sourcePath(u"tests/data/xla"_s)).entryList({u"*branchy*"_s});
        QCOMPARE(files.size(), 4);
        for (const QString& file : files) QVERIFY(must(readDump(file)).document.tensors == whole.tensors);
        VERIFY_CONTAINS(must(readDump()).document.name, "jit_trivial");
        QCOMPARE(must(readDump({}, whole.name.substr(9, 2))).document.name, whole.name);
        VERIFY_CONTAINS(errorOf(readDump({}, "step")), "there is no module 'step'; choose 'module_");
    }

    void valuesHaveTheirOperatorScopeAndLine() {
        const Document newer = must(readDump({}, "branchy")).document;
        const TensorDetails& tanh = *tensorNamed(newer, "wrapped_tanh").details;
        QCOMPARE(tanh.opType, "tanh");
        QCOMPARE(tanh.module, "jit(branchy)/while/body/cond/branch_1_fun");
        QCOMPARE(tanh.source, "models.py:30 branchy.<locals>.body.<locals>.<lambda>");
        QCOMPARE(opAt(newer, 37)->name, "wrapped_tanh");
        QCOMPARE(tensorNamed(newer, "x").role, Role::Input);

        const auto problem = problemOf(trainingStep());
        const CallTree tree = callTreeAt(*problem, problem->live.peakStep);
        QCOMPARE(tree.nodes[1].label, "jit(train_step)");
        QVERIFY(std::ranges::count(tree.nodes, "model.py:12", &CallTree::Node::label) > 0);
        const ChangeLists changes = changeListsOf(*problemOf(newer), *problem, std::nullopt);
        QCOMPARE(changes.atPeak.front().name, "model.py:12");
    }

    void aRangeIsShortenedOnlyWhereBytesAreHandedOver() {
        const Document document = moduleOf(
            "allocation 0: size 128, preallocated-temp:\n"
            " value: <0 a @0> (size=64,offset=0): f32[16]{0}\n"
            " value: <1 b @0> (size=64,offset=0): f32[16]{0}\n"
            " value: <2 c{1} (phi) @0> (size=32,offset=64): pred[32]{0}",
            "a{}:0-1\nb{}:1-2\nc{1}:2-3");
        QCOMPARE(tensorNamed(document, "a").last, 0);
        QCOMPARE(tensorNamed(document, "b").last, 2);
        QCOMPARE(tensorNamed(document, "c{1}").last, 2);
        QCOMPARE(must(solve(document)).total(), 128);
    }

    void otherMemorySpacesArePoolsOfTheirOwn() {
        const Document document = moduleOf(
            "allocation 0: 0x7f10, size 64, color 1, preallocated-temp:\n"
            " value: <0 a @1> (size=64,offset=0): bf16[32]{0:S(1)}",
            "a{}:0-1");
        QCOMPARE(document.pools[tensorNamed(document, "a").pool], "temp-color1");
    }

    void aNewPlanIsAnEstimateEvenAfterSaving() {
        const Document saved = documentIn(savedText(trainingStep()));
        QVERIFY(describeReplanning(must(solve(saved))).empty());
        VERIFY_CONTAINS(errorOf(buildCHeader(solved(saved, "tflm"))), "an estimate, since XLA cannot be given a plan");
    }
};

REGISTER_TEST(XlaTest)
#include "xla_test.moc"
