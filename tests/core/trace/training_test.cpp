#include "core/explain/advice.h"
#include "core/explain/call_tree.h"
#include "core/explain/changes.h"
#include "core/explain/explanation.h"
#include "core/explain/stacked_timeline.h"
#include "core/explain/sweep_description.h"
#include "core/explain/training_advice.h"
#include "core/io/export.h"
#include "core/lower/option_change.h"
#include "core/torch/categories.h"
#include "core/torch/run_pairing.h"
#include "core/verify/caveats.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <fmt/ranges.h>

#include <numeric>

using namespace stowage;
using namespace stowage::test;

// The recordings are of one small transformer under AdamW. The expected figures are the peaks of further real runs of
// it, and the sizes of its live objects.
namespace {

constexpr Bytes parameterBytes = 14'639'104;
constexpr Bytes stateBytes = 29'278'312;

const Document& recording(const QString& name) {
    static std::map<QString, Document> read;
    const QString folder = name.startsWith(u"batch"_s) ? u"samples/traces"_s : u"tests/data/pytorch"_s;
    if (!read.contains(name))
        read[name] = documentIn(contentOf(sourcePath(u"%1/training_%2.json.gz"_s.arg(folder, name))));
    return read[name];
}

Document changed(Document document, const std::function<void(Options&)>& change) {
    Options options = document.options;
    change(options);
    applyEdit(document, must(changeOptions(document, options)).edit);
    return document;
}

Document checkpointed(const Document& document, const std::set<std::string>& kinds) {
    return changed(document, [&](Options& options) { options.checkpoint = kinds; });
}

Document withCapacity(const Document& document, Bytes capacity) {
    return changed(document, [&](Options& options) { options.capacity[allPools] = capacity; });
}

Bytes peakOf(const Document& document) {
    return problemOf(document)->live.peak;
}

bool isNear(Bytes predicted, Bytes real, double fraction) {
    return std::abs(static_cast<double>(predicted - real)) <= fraction * static_cast<double>(real);
}

std::map<std::string, Bytes> categoriesAtPeak(const Document& document) {
    const auto problem = problemOf(document);
    std::map<std::string, Bytes> bytes;
    for (const LiveGroup& group :
         groupLiveBlocks(*problem, explainLiveBlocks(*problem, problem->live.peakStep), GroupBy::Category))
        bytes[group.label] = group.size;
    return bytes;
}

Suggestion fixNamed(const Document& document, std::string_view title) {
    for (const Suggestion& fix : trainingAdviceFor(*problemOf(document), {}).fixes) {
        if (fix.title.starts_with(title)) return fix;
    }
    throw std::runtime_error("no fix " + std::string(title));
}

// Writes a trace as a CUDA snapshot with Python's frames alone would give it. A stack is a list such as
// {"train.py:9 main", "model.py:4 forward"}, with the outermost call first.
class Snapshot {
public:
    using Stack = std::vector<std::string>;

    void older(const std::string& name, Bytes size) { add(name, size, 0); }
    void alloc(const std::string& name, Bytes size, const Stack& stack) {
        add(name, size, ++m_step).details.set(&TensorDetails::stack, idOf(stack));
    }
    void free(const std::string& name, const Stack& stack) {
        Tensor& block = m_document.tensors.edit(m_ids.at(name));
        block.last = m_step++;
        block.details.set(&TensorDetails::freeStack, idOf(stack));
    }

    Document finish() {
        for (const TensorId id : m_document.tensors.ids())
            m_document.tensors.edit(id).last = m_document.tensors[id].last.value_or(m_step);
        m_document.trace = m_trace;
        categorise(m_document);
        return m_document;
    }

private:
    Tensor& add(const std::string& name, Bytes size, Step first) {
        return m_document.tensors.edit(m_ids[name] =
                                           m_document.tensors.append({.name = name, .size = size, .first = first}));
    }

    std::optional<StackId> idOf(const Stack& stack) {
        if (stack.empty()) return std::nullopt;
        CallStack frames;
        for (const std::string& text : stack) {
            const Frame frame{text.substr(text.find(' ') + 1), text.substr(0, text.find(':')),
                              std::stoi(text.substr(text.find(':') + 1))};
            frames.insert(frames.begin(), interned(m_trace.frames, frame));
        }
        return interned(m_trace.stacks, frames);
    }

    template <class Id, class Value>
    static Id interned(IdVector<Id, Value>& values, const Value& value) {
        const auto found = std::ranges::find(values, value);
        return found == values.end() ? values.append(value) : static_cast<Id>(found - values.begin());
    }

    Document m_document;
    Trace m_trace{.devices = {{.pool = "cpu"}}};
    std::map<std::string, TensorId> m_ids;
    Step m_step = 0;
};

// One iteration of three layers, recorded after the model and Adam's state were made.
Document lateSnapshot(const Snapshot::Stack& aroundForward = {}) {
    const std::string call = "torch/nn/modules/module.py:1 _call_impl";
    const auto inLayer = [&](int line) {
        Snapshot::Stack stack = aroundForward;
        stack.insert(stack.end(),
                     {"train.py:9 main", call, "model.py:30 forward", call, fmt::format("model.py:{} forward", line)});
        return stack;
    };
    Snapshot run;
    for (const char* kind : {"weight", "mean", "variance"}) {
        for (const int layer : {0, 1, 2}) run.older(fmt::format("{}{}", kind, layer), 10 + layer);
    }
    run.older("table", 7);
    for (const int layer : {0, 1, 2}) {
        run.alloc(fmt::format("hidden{}", layer), 1000, inLayer(11));
        run.alloc(fmt::format("result{}", layer), 100, inLayer(12));
    }
    for (const int layer : {2, 1, 0}) {
        run.alloc(fmt::format("gradient{}", layer), 10 + layer, {});
        run.free(fmt::format("result{}", layer), {});
        run.free(fmt::format("hidden{}", layer), {});
    }
    const Snapshot::Stack inStep{"train.py:11 main", "torch/optim/optimizer.py:1 wrapper", "mine.py:5 step"};
    run.alloc("update", 12, inStep);
    run.alloc("new weight", 12, inStep);
    run.free("weight2", inStep);
    run.free("update", {"train.py:11 main", "torch/optim/optimizer.py:1 wrapper"});
    return run.finish();
}

std::string phasesOf(const Document& document) {
    std::string letters;
    for (const PhaseSpan& span : document.trace->phases) letters += phaseWords[span.phase].front();
    return letters;
}

}  // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private slots:
    void categoriesMatchTheLiveObjects() {
        for (const QString& name : {u"batch8"_s, u"checkpointed"_s, u"no_stacks"_s}) {
            QCOMPARE(phasesOf(recording(name)), "fbofbo");
            auto bytes = categoriesAtPeak(recording(name));
            QCOMPARE(bytes["parameters"], parameterBytes);
            QCOMPARE(bytes["optimizer state"], stateBytes);
            QCOMPARE(bytes["unknown"], 0);
        }
        QCOMPARE(categoriesAtPeak(recording(u"zeroed"_s))["gradients"], parameterBytes);
        QCOMPARE(describeUncategorised(*problemOf(recording(u"batch8"_s))), "");
    }

    void aLateSnapshotIsReadByTheSizesOfItsGradients() {
        // Lightning runs the forward pass inside the optimizer's step.
        for (const Document& document : {lateSnapshot(), lateSnapshot({"torch/optim/optimizer.py:1 wrapper"})}) {
            QCOMPARE(phasesOf(document), "fbo");
            std::vector<std::string_view> found;
            for (const char* name : {"weight0", "variance1", "table", "hidden1", "gradient2", "update", "new weight"})
                found.push_back(memoryCategoryWords[tensorNamed(document, name).category]);
            QCOMPARE(fmt::to_string(fmt::join(found, ", ")),
                     "parameters, optimizer state, unknown, activations, gradients, temporaries, parameters");
        }
    }

    void aResultThatIsKeptIsNoInput() {
        const Document document = documentIn(contentOf(sourcePath(u"samples/traces/fragmented.pickle"_s)));
        QCOMPARE(tensorNamed(document, "train.py:52 #2").category, MemoryCategory::Unknown);
        QCOMPARE(tensorNamed(document, "train.py:24 #2").category, MemoryCategory::Inputs);
    }

    void aTraceWithoutPhasesSaysHowToRecord() {
        Snapshot run;
        run.older("old", 100);
        VERIFY_CONTAINS(describeUncategorised(*problemOf(run.finish())),
                        "100% of the peak has no category. Start recording before");
    }

    void checkpointingPredictsTheRealPeak() {
        const std::map<std::string, Bytes> real{
            {"Block", 83'684'400}, {"Attention", 111'783'792}, {"FeedForward", 105'762'672}, {"Block=2", 101'255'152}};
        for (const auto& [kind, peak] : real)
            QVERIFY2(isNear(peakOf(checkpointed(recording(u"batch8"_s), {kind})), peak, 0.001), kind.c_str());
        QVERIFY(isNear(peakOf(checkpointed(recording(u"batch8"_s), {"Block", "Attention"})), real.at("Block"), 0.001));
        QVERIFY(isNear(peakOf(checkpointed(recording(u"checkpointed"_s), {"Block"})), real.at("Block"), 0.001));
    }

    void aSnapshotsModulesGoByTheLineThatCallsThem() {
        const Document document = lateSnapshot();
        // At the end of the forward pass, the older blocks, three results and one hidden block are left.
        QCOMPARE(peakOf(checkpointed(document, {"model.py:30"})), 106 + 300 + 1000);
    }

    void aPredictionIsCalledOneAndHasNoAddresses() {
        const Solution solution =
            must(solve(withCapacity(checkpointed(recording(u"batch8"_s), {"Block"}), 200 * mebibyte), briefly()));
        QVERIFY(!isRecordedRun(solution) && solution.faults().empty());
        VERIFY_CONTAINS(describeVerdict(solution), "would fit");
        QCOMPARE(describePrediction(solution.problem()), "an estimate with Block checkpointed");
    }

    void aWrongCheckpointIsRefused() {
        const auto refusalOf = [](const Document& document, const std::string& kind) {
            return errorOf(buildProblem(checkpointed(document, {kind})));
        };
        VERIFY_CONTAINS(refusalOf(recording(u"batch8"_s), "block"), "no module 'block', only 'Attention', 'Block'");
        VERIFY_CONTAINS(refusalOf(recording(u"batch8"_s), "Block=0"), "CLASS=N");
        VERIFY_CONTAINS(refusalOf(recording(u"no_stacks"_s), "Block"), "with_stack=True");
        const Document own =
            documentOf(R"("checkpoint": "epoch3.pt", "tensors": [{"name": "a", "size": 1, "first": 0, "last": 0}])");
        VERIFY_CONTAINS(savedText(own), R"("checkpoint": "epoch3.pt")");
        VERIFY_CONTAINS(refusalOf(own, "Block"), "needs a PyTorch trace");
    }

    void classesAreRankedAndCountedForTheCapacity() {
        const Advice advice = trainingAdviceFor(*problemOf(withCapacity(recording(u"batch8"_s), 100 * mebibyte)), {});
        QCOMPARE(advice.fixes[0].title, "Checkpoint Block");
        VERIFY_CONTAINS(describe(advice.fixes[0]), "For the capacity, 2 would do (Block=2). An estimate");
        QCOMPARE(advice.fixes[1].title, "Checkpoint FeedForward");
        VERIFY_CONTAINS(advice.fixes[1].detail, "not enough");
    }

    void eachFixPredictsTheRunThatHasIt() {
        QCOMPARE(fixNamed(recording(u"zeroed"_s), "Set the gradients to None").total, peakOf(recording(u"batch8"_s)));
        QVERIFY(isNear(fixNamed(recording(u"foreach"_s), "Update one parameter").total, 61'704'308, 0.001));
        QVERIFY(isNear(fixNamed(recording(u"inference"_s), "Turn gradients off").total, 26'189'824, 0.15));
        const Suggestion freeing = fixNamed(recording(u"leak"_s), "Free an iteration's results");
        QCOMPARE(freeing.total, peakOf(recording(u"batch4"_s)));
        VERIFY_CONTAINS(describe(freeing), "Exact");
        for (const Suggestion& fix : trainingAdviceFor(*problemOf(recording(u"batch8"_s)), {}).fixes)
            VERIFY_CONTAINS(fix.title, "Checkpoint");
    }

    void aLeakHasARateAndADeadline() {
        const Overview overview = overviewOf(*problemOf(withCapacity(recording(u"leak"_s), 200 * mebibyte)));
        QCOMPARE(overview.leaks.size(), 1U);
        QCOMPARE(overview.leaks[0].growthPerIteration(), 4 * 128 * 1000 * 4);
        QCOMPARE(overview.iterationsLeft, 54);
    }

    void twoRunsPredictAnyBatch() {
        const Document pair = must(pairRuns(recording(u"batch4"_s), recording(u"batch8"_s), {"batch", {4, 8}}));
        QVERIFY(!capabilitiesOf(pair).isPrediction);
        const auto atBatch = [](const Document& document, const char* value) {
            return changed(document, [&](Options& options) { options.dims["batch"] = value; });
        };
        QCOMPARE(peakOf(atBatch(pair, "20")), 276'447'344);
        QCOMPARE(peakOf(atBatch(pair, "1")), 61'704'308);  // Here the peak has moved to the optimizer's step.
        QCOMPARE(peakOf(atBatch(documentIn(savedText(atBatch(pair, "20"))), "64")), 788'013'168);

        const DimensionSweep sweep =
            must(sweepDimension(withCapacity(pair, 276'447'344), {.dimension = "batch", .points = 2}));
        QCOMPARE(describeLargest(sweep), "batch = 20");
        VERIFY_CONTAINS(explainLargest(sweep), "an estimate from runs at 4 and 8");
    }

    void attentionGrowsWithTheSquareOfALength() {
        const RunPair pair{"seq", {128, 64}};
        QCOMPARE(sizeAt(pair, {16384, 4096}, 256), 256 * 256);
        QCOMPARE(sizeAt(pair, {1000 + 128, 1000 + 64}, 256), 1000 + 256);
    }

    void aFailedRunIsCompletedByAShortOne() {
        const Document& failed = recording(u"batch64_oom"_s);
        VERIFY_CONTAINS(describe(fixNamed(failed, "Checkpoint Block")),
                        "where a request for 32 MiB failed. An estimate: the run ended early");
        const Document pair = must(pairRuns(failed, recording(u"batch4"_s), {"batch", {64, 4}}));
        QVERIFY(isNear(peakOf(pair), 788'013'168, 0.001));
        QVERIFY(isNear(peakOf(checkpointed(pair, {"Block"})), 297'144'176, 0.001));
    }

    void runsThatDifferInMoreThanSizesAreRefused() {
        const auto refusalOf = [](const QString& other) {
            return errorOf(pairRuns(recording(u"batch4"_s), recording(other), {"batch", {4, 8}}));
        };
        VERIFY_CONTAINS(refusalOf(u"checkpointed"_s),
                        "after 29 blocks alike, the first allocates 512 KiB in 'train.py:36 forward'");
        VERIFY_CONTAINS(refusalOf(u"zeroed"_s), "frees it at another point");
        VERIFY_CONTAINS(refusalOf(u"leak"_s), "the first has ended");
        VERIFY_CONTAINS(refusalOf(u"batch4"_s), "same size in both runs");
    }

    void theChangesByCategoryAddUpThoughTheEventsDiffer() {
        const auto before = problemOf(recording(u"batch8"_s));
        const auto after = problemOf(recording(u"checkpointed"_s));
        const std::vector<Change> changes = changeListsOf(*before, *after).categories;
        QCOMPARE(changes.front().name, "activations");
        Bytes sum = 0;
        for (const Change& change : changes) sum += change.growth();
        QCOMPARE(sum, after->live.peak - before->live.peak);
    }

    void theCallTreeAndTheTimelineAddUp() {
        const auto problem = problemOf(recording(u"batch8"_s));
        IdVector<ItemId, std::uint8_t> series;
        for (const ItemId item : problem->items.ids())
            series.append(static_cast<std::uint8_t>(memoryCategoryOf(*problem, item)));
        const StackedTimeline timeline(*problem, series, memoryCategoryWords.words.size());
        for (const bool inTime : {false, true}) {
            Bytes highest = 0;
            for (const auto& [step, bytes] :
                 timeline.sample(StepAxis(*problem->document.trace, inTime), plannedSteps(*problem), 7)) {
                QCOMPARE(std::accumulate(bytes.begin(), bytes.end(), Bytes{0}), problem->live.at(step));
                highest = std::max(highest, problem->live.at(step));
                const CallTree tree = callTreeAt(*problem, step);
                QCOMPARE(tree.nodes.front().size, problem->live.at(step));
                for (const CallTree::Node& node : tree.nodes) {
                    Bytes sum = 0;
                    for (const ItemId item : tree.itemsOf(node)) sum += problem->items[item].size;
                    QCOMPARE(sum, node.size);
                    QVERIFY(node.offset + node.size <= tree.nodes[node.parent].offset + tree.nodes[node.parent].size);
                }
            }
            QCOMPARE(highest, problem->live.peak);
        }
    }

    void aDocumentFromBeforeCategoriesGetsThem() {
        Document document = lateSnapshot();
        const Document expected = documentIn(savedText(document));
        QVERIFY(expected.tensors == document.tensors);
        document.trace.set(&Trace::phases, std::vector<PhaseSpan>());
        for (const TensorId id : document.tensors.ids()) document.tensors.edit(id).category = MemoryCategory::Unknown;
        QVERIFY(documentIn(savedText(document)) == expected);
    }

    void theReportHasTheFindingsAndKeepsNamesAsText() {
        const std::string report = must(buildHtmlReport(must(solve(recording(u"batch64_oom"_s))))).content;
        for (const char* part :
             {"Out of memory", "<svg", "activations", "train.py:26 forward", "Block_2", "Checkpoint Block"})
            VERIFY_CONTAINS(report, part);
        const Document marked = documentOf(
            R"("name": "</title><script>", "tensors": [{"name": "<img src=x>&", "size": 9, "first": 0, "last": 1, "source": "<b id=s>"}])");
        const std::string page = must(buildHtmlReport(must(solve(marked)))).content;
        VERIFY_CONTAINS(page, "&#60;img src=x&#62;&#38;");
        for (const char* tag : {"<script", "<img", "<b id"}) QVERIFY2(page.find(tag) == std::string::npos, tag);
    }
};

REGISTER_TEST(TrainingTest)
#include "training_test.moc"
