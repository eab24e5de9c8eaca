#include "core/pipeline/pipeline.h"

#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

ImportedDocument sample(const QString& name) {
    return must(readDocumentFile(sourcePath(u"samples/"_s + name).toStdString()));
}

}  // namespace

class PipelineTest : public QObject {
    Q_OBJECT

private slots:
    void aDocumentsKindFollowsFromItsContent() {
        const auto capabilities = [](const QString& name) { return capabilitiesOf(sample(name).document); };
        QVERIFY(capabilities(u"five_boxes.json"_s).kind() == DocumentKind::List);
        QVERIFY(capabilities(u"unet.json"_s) == (Capabilities{.hasOps = true, .hasDataFlow = true}));
        QVERIFY(capabilities(u"onnx/unet.onnx"_s).canResize);
        QVERIFY(capabilities(u"traces/fragmented.pickle"_s).kind() == DocumentKind::Trace);
    }

    void theOrderIsSearchedForOnceAndTheOriginalIsKept() {
        const Document original = sample(u"order.json"_s).document;
        const PlannedFile planned = must(runPipeline(sample(u"order.json"_s), {.overrides = {.reorder = true}}));
        QVERIFY(planned.beforeReordering.ops == original.ops);
        QVERIFY(planned.problem->document.order == OpOrder::ProvedBest);
        QVERIFY(planned.solution.total() < problemOf(original)->live.peak);

        const Document adopted =
            must(loadDocument(sample(u"order.json"_s), {.overrides = {.reorder = true}, .adoptsOrder = true}));
        QVERIFY(adopted.ops == planned.problem->document.ops && !adopted.options.reorder);
        QVERIFY(documentIn(savedText(adopted)).order == OpOrder::Rearranged);
    }

    void warningsArePassedOnAndErrorsNameTheFile() {
        std::string warnings;
        PipelineRequest request{.overrides = {.planner = "tflm", .buddyLevels = 8},
                                .onWarning = [&](const std::string& warning) { warnings += warning + '\n'; }};
        must(runPipeline(sample(u"onnx/unet.onnx"_s), request));
        VERIFY_CONTAINS(warnings, "unbound dimensions are taken as 1");
        VERIFY_CONTAINS(warnings, "tflm ignores the --buddy options");
        request.overrides.pool = "tpu";
        VERIFY_CONTAINS(errorOf(runPipeline(sample(u"unet.json"_s), request)), "unet.json: pool: there is no pool");
    }
};

REGISTER_TEST(PipelineTest)
#include "pipeline_test.moc"
