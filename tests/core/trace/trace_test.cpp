#include "core/explain/explanation.h"
#include "core/io/import.h"
#include "core/io/trace/pickle.h"
#include "core/model/edit.h"
#include "core/pipeline/pipeline.h"
#include "core/torch/call_site.h"
#include "tests/reference/pickle_writer.h"
#include "tests/reference/snapshots.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

#include <nlohmann/json.hpp>

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

using namespace std::string_literals;

std::string snapshotOf(const SnapshotShape& shape, SnapshotTruth* truth = nullptr) {
    std::ostringstream out;
    const SnapshotTruth written = writeSnapshot(out, shape);
    if (truth) *truth = written;
    return out.str();
}

std::string refusalOf(const std::string& bytes) {
    return errorOf(readDocumentBytes(bytes, "s.pickle"));
}

CallSite siteOf(const std::vector<Frame>& frames) {
    Trace trace;
    CallStack stack;
    for (const Frame& frame : frames) stack.push_back(trace.frames.append(frame));
    const StackId id = trace.stacks.append(stack);
    return CallSites(trace).of(id);
}

}  // namespace

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void snapshotsGiveTheTruthOfTheirRun() {
        QVERIFY(holdsForRandomSeeds(24, [](std::mt19937_64& random) {
            SnapshotTruth truth;
            const Document document = documentIn(snapshotOf({.allocations = random() % 700,
                                                             .forgotten = random() % 300 + 1,
                                                             .framesInStack = 3,
                                                             .protocol = static_cast<int>(2 + random() % 4),
                                                             .seed = random()},
                                                            &truth));
            const Solution solution = solved(document, "recorded");
            return solution.faults().empty() && document.tensors.size() == truth.blocks &&
                   solution.problem().live.peak == truth.peakLive && solution.total() <= truth.peakReserved &&
                   reservedBytes(solution.problem()).peak == truth.peakReserved &&
                   addressAt(document.trace->devices[0], 0) == 0xFFFF'7F00'0000'0000;
        }));
    }

    void devicesStreamsAndDelayedFrees() {
        const Document document = sampleTrace("out_of_memory.pickle", {.pool = "cuda:0"});
        const Tensor& prefetched = tensorNamed(document, "train.py:10 #2");
        QCOMPARE(prefetched.details->stream, 94355207754288U);
        QCOMPARE((Lifetime{*prefetched.first, *prefetched.last}), (Lifetime{4, 9}));
        QCOMPARE(prefetched.freeRequested, 5);
        QCOMPARE(timeAt(*document.trace, 4), 375.0);
        const auto plan = exported(must(solve(document)));
        QVERIFY(plan["planner"] == "recorded");
        QVERIFY(plan["peak_live"] == 92 * mebibyte);
        QVERIFY(plan["peak_reserved"] == 100 * mebibyte);
        QVERIFY(tensorNamed(document, "older #1").details->olderThanTrace);
    }

    void aBareListOfOldSegmentsIsTheFinalState() {
        PickleWriter pickle(2);
        pickle.beginList();
        pickle.beginDict();
        pickle.field("address", 4096);
        pickle.field("total_size", 2048);
        pickle.text("blocks");
        pickle.beginList();
        for (const std::string state : {"inactive", "active_allocated"}) {
            pickle.beginDict();
            pickle.field("size", 1024);
            pickle.field("state", state);
            pickle.text("history");
            pickle.beginList();
            pickle.beginDict();
            pickle.field("real_size", 1000);
            pickle.endDict();
            pickle.endList();
            pickle.endDict();
        }
        pickle.bytes += "eue.";
        const ImportedDocument import = must(readDocumentBytes(pickle.bytes, "s.pickle"));
        VERIFY_CONTAINS(import.warnings.at(0), "_record_memory_history");
        QCOMPARE(import.document.tensors.size(), 1U);
        QCOMPARE(import.document.tensors[TensorId{}].size, 1000);
        QCOMPARE(import.document.tensors[TensorId{}].recordedOffset, 1024);
    }

    void picklesThatAreNotPlainDataAreRefused() {
        VERIFY_CONTAINS(refusalOf("\x80\x02"
                                  "cos\nsystem\n."),
                        "byte 2: the pickle names or calls Python code (GLOBAL)");
        VERIFY_CONTAINS(refusalOf("\x80\x04NN\x93."), "STACK_GLOBAL");
        VERIFY_CONTAINS(refusalOf("\x80\x04]\x94h\0a."s), "contains itself");
        VERIFY_CONTAINS(refusalOf("\x80\x04h\x07."), "never stored");
        VERIFY_CONTAINS(refusalOf("\x80\x04K\x01K\x02"
                                  "a."),
                        "takes none");
        VERIFY_CONTAINS(refusalOf("\x80\x04}."), "no 'segments'");
        VERIFY_CONTAINS(refusalOf("\x80\x04]K\x01"
                                  "a."),
                        "segment 1: a dictionary is needed, not a whole number");

        const std::string whole = snapshotOf({.allocations = 5, .framesInStack = 2});
        for (std::size_t size = 2; size < whole.size(); ++size)
            VERIFY_CONTAINS(refusalOf(whole.substr(0, size)), "cut off");
    }

    // Slot 101 has the byte of the opcode that closes a list, and the memo changes between the lists.
    void equalOpcodesGiveAListItsOwnItems() {
        QVERIFY(holdsForRandomSeeds(100, [](std::mt19937_64& random) {
            constexpr std::array<char, 3> used{1, 'e', 'h'};
            std::map<char, std::uint64_t> memo;
            std::string bytes = "\x80\x04](";
            const auto store = [&](char slot) {
                memo[slot] = random() % 100;
                bytes += {'K', static_cast<char>(memo[slot]), 'q', slot, '0'};
            };
            std::ranges::for_each(used, store);
            std::vector<std::vector<std::uint64_t>> expected(40);
            for (std::vector<std::uint64_t>& list : expected) {
                if (random() % 8 == 0) store(used[random() % used.size()]);
                bytes += ']';
                for (std::uint64_t batches = 1 + random() % 2; batches > 0; --batches) {
                    bytes += '(';
                    for (std::uint64_t items = random() % 3; items > 0; --items) {
                        const char slot = used[random() % used.size()];
                        bytes += random() % 4 == 0 ? std::string{'j', slot, 0, 0, 0} : std::string{'h', slot};
                        list.push_back(memo[slot]);
                    }
                    bytes += 'e';
                }
            }
            bytes += "e.";
            const ReadContext context;
            const trace::Pickle pickle(bytes, ReadProgress(context, bytes.size()));
            std::vector<std::vector<std::uint64_t>> found;
            for (const auto list : pickle.list(pickle.root())) {
                found.emplace_back();
                for (const auto item : pickle.list(list)) found.back().push_back(pickle.unsignedInteger(item));
            }
            return found == expected;
        }));
    }

    void aSmallPickleCannotAskForEndlessWork() {
        PickleWriter pickle;
        pickle.beginList();
        const std::uint32_t segment = pickle.beginDict();
        pickle.field("address", 0);
        pickle.field("total_size", 1);
        pickle.text("blocks");
        pickle.beginList();
        const std::uint32_t block = pickle.beginDict();
        pickle.field("size", 0);
        pickle.field("state", "inactive");
        pickle.endDict();
        for (int count = 0; count < 50'000; ++count) pickle.refer(block);
        pickle.bytes += "eu";
        for (int count = 0; count < 50'000; ++count) pickle.refer(segment);
        VERIFY_CONTAINS(refusalOf(pickle.bytes + "e."), "over and over");
    }

    void readingReportsProgressAndCanBeCancelled() {
        const std::string bytes = snapshotOf({.allocations = 8000});
        std::vector<double> shares;
        must(readDocumentBytes(bytes, "s", {.onProgress = [&](double share) { shares.push_back(share); }}));
        QVERIFY(shares.size() > 4 && std::ranges::is_sorted(shares) && shares.back() <= 1);
        std::stop_source stop;
        QVERIFY(
            readDocumentBytes(bytes, "s", {stop.get_token(), [&](double) { stop.request_stop(); }}).error().cancelled);
    }

    void theUsersOwnLineNamesABlock() {
        const Frame unwind{"torch::unwind::unwind()", "??"};
        const Frame multiply{"at::_ops::mul_Tensor::call(at::Tensor const&)", "??"};
        const Frame torch{"linear", "/env/lib/python3.12/site-packages/torch/nn/functional.py", 5};
        const Frame library{"einsum", R"(C:\env\Lib\site-packages\einops\einops.py)", 6};
        const CallSite own =
            siteOf({unwind, multiply, torch, library, {"forward", "/home/torch/net.py", 7}, {"main", "train.py", 8}});
        QCOMPARE(own.source, "net.py:7 forward");
        QCOMPARE(own.opType, "aten::mul_Tensor");
        QCOMPARE(siteOf({{"f", "/src/enc/net.py", 7}, {"g", "/src/dec/net.py", 7}}).source, "enc/net.py:7 f");
        QCOMPARE(siteOf({torch, library}).source, "einops.py:6 einsum");
        QCOMPARE(siteOf({unwind, multiply, {"torch::autograd::generated::MulBackward0::apply(x)", "??"}}).source,
                 "backward: MulBackward0");
    }

    void aRangeOfStepsIsPlannedAlone() {
        const Document whole = sampleTrace("fragmented.pickle");
        const Lifetime second = iterationsOf(whole).at(1).steps;
        const Solution part = solved(sampleTrace("fragmented.pickle", {.steps = second}), "auto");
        QVERIFY(part.problem().items.size() < whole.tensors.size());
        QVERIFY(std::ranges::all_of(part.problem().items, [&](const Item& item) { return second.covers(item.life); }));
        QCOMPARE(part.problem().live.at(second.first), problemOf(whole)->live.at(second.first));
        QCOMPARE(solved(documentIn(exported(part).dump()), "recorded").total(), part.total());
        VERIFY_CONTAINS(errorOf(buildProblem(sampleTrace("fragmented.pickle", {.steps = Lifetime{900, 901}}))),
                        "there are only");
        VERIFY_CONTAINS(errorOf(parseStepRange("9:3")), "holds no steps");
    }

    void aSavedTraceKeepsEverything() {
        for (const char* name : {"fragmented.pickle", "out_of_memory.pickle", "resnet18_infer.trace.json.gz"}) {
            Document document = sampleTrace(name);
            const auto id = static_cast<TensorId>(2);
            const Tensor original = document.tensors[id];
            Tensor shortened = original;
            shortened.size = *original.size / 2;
            applyEdit(document, withRecordedExtents(document, {.replaced = {{id, shortened}}}));
            QVERIFY(problemOf(document)->items[static_cast<ItemId>(2)].whatIf);
            document.path.clear();
            QVERIFY(documentIn(savedText(document)) == document);

            applyEdit(document, withRecordedExtents(document, {.replaced = {{id, original}}}));
            QVERIFY(document.tensors[id] == original);
        }
    }
};

REGISTER_TEST(TraceTest)
#include "trace_test.moc"
