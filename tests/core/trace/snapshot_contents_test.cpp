#include "core/torch/call_site.h"
#include "tests/reference/pickle_writer.h"
#include "tests/reference/scripted_snapshot.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

ImportedDocument imported(const std::string& bytes) {
    return must(readDocumentBytes(bytes, "file"));
}

}  // namespace

class SnapshotContentsTest : public QObject {
    Q_OBJECT

private slots:
    void aBlockWithoutItsCompletionEndsAtItsRequest() {
        const ImportedDocument import = imported(pytorchFile("only_requests.pickle"));
        QCOMPARE(problemOf(import.document)->live.peak, 216 * mebibyte);
        VERIFY_CONTAINS(import.warnings.at(0), "free_completed");
    }

    void withoutAllocationsOnlyTheFinalStateIsShown() {
        const ImportedDocument import = imported(pytorchFile("only_frees.pickle"));
        VERIFY_CONTAINS(import.warnings.at(0), "skip_actions");
        QCOMPARE(problemOf(import.document)->live.peak, 16 * mebibyte);
    }

    void aBlockWithoutItsFreeEndsWhenItsBytesAreUsedAgain() {
        const ScriptedSnapshot run{.events = {{"segment_alloc", 0, 20 * mebibyte},
                                              {"alloc", 0, 4 * mebibyte},
                                              {"alloc", 4 * mebibyte, 4 * mebibyte},
                                              {"free_completed", 0, 4 * mebibyte},
                                              {"free_completed", 4 * mebibyte, 4 * mebibyte},
                                              {"alloc", 0, 10 * mebibyte}},
                                   .skipped = {"free_completed"}};
        const ImportedDocument import = imported(run.pickled());
        VERIFY_CONTAINS(import.warnings.at(0), "lacks the free of 2 blocks");
        QCOMPARE(problemOf(import.document)->live.peak, 10 * mebibyte);
        QVERIFY(documentIn(savedText(import.document)).tensors[TensorId{}].details->freeMissing);
    }

    void labelsAndTheStackOfTheFreeAreKept() {
        const ImportedDocument import = imported(pytorchFile("labelled.pickle"));
        QVERIFY(import.warnings.empty());
        const Document saved = documentIn(savedText(import.document));
        QVERIFY(saved == import.document);
        const TensorDetails& details = *tensorNamed(saved, "model.py:20 #1").details;
        QCOMPARE(details.labels, (std::vector<std::string>{"phase=prefill", "kept for backward"}));
        QCOMPARE(CallSites(*saved.trace).of(details.freeStack.value()).source, "cache.py:77 evict_oldest");
    }

    void whatIsLeftOutIsNamed() {
        QCOMPARE(imported(pytorchFile("staging.pickle")).document.excludes, "256 MiB of pinned host memory");

        PickleWriter pickle;
        pickle.beginDict();
        pickle.field("novelty", 1);
        pickle.text("segments");
        pickle.beginList();
        pickle.endList();
        pickle.endDict();
        pickle.finish();
        VERIFY_CONTAINS(imported(pickle.bytes).warnings.at(0), "not read: 'novelty'");
    }

    void thePageOfAPlotHoldsItsSnapshot() {
        const std::string page = pytorchFile("plot.html");
        QCOMPARE(problemOf(documentIn(page))->live.peak, 72 * mebibyte);
        VERIFY_CONTAINS(errorOf(readDocumentBytes(page.substr(0, 1000), "plot.html")), "cut off");
    }

    void otherFilesAreRefusedByName() {
        using namespace std::string_literals;
        const std::vector<std::pair<std::string, std::string_view>> files{
            {pytorchFile("model.pt2"), "torch.export"},
            {pytorchFile("totals.json"), "memory timeline"},
            {"PK\3\4m/data.pkl m/constants.pkl", "TorchScript"},
            {"PK\3\4m/data.pkl", "checkpoint"},
            {"\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.", "checkpoint"},
            {"PK\3\4xl/workbook.xml", "save the table as CSV"},
            {"\x08\x01\0\0\0\0\0\0{\"w\":{\"data_offsets\":[0,4]}}"s, "safetensors"},
            {"GGUF\3\0\0\0"s, "GGUF"},
            {"\x08\x01\x12\x09\x0A\x07\x22\x05serve", "SavedModel"},
            {"NVIDIA Tegra Profiler Report 206", "Nsight Systems"},
        };
        for (const auto& [bytes, name] : files) VERIFY_CONTAINS(errorOf(readDocumentBytes(bytes, "file")), name);
        QCOMPARE(documentIn("GGUF,name,size,first,last\n1,a,4,0,1\n").tensors.size(), 1U);
    }
};

REGISTER_TEST(SnapshotContentsTest)
#include "snapshot_contents_test.moc"
