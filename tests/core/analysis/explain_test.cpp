#include "core/explain/advice.h"
#include "core/explain/changes.h"
#include "core/explain/explanation.h"
#include "core/order/reorder.h"
#include "core/pipeline/pipeline.h"
#include "tests/reference/generators.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"
#include "tests/support/registry.h"

using namespace stowage;
using namespace stowage::test;

namespace {

std::string titlesOf(std::span<const Suggestion> suggestions) {
    std::string titles;
    for (const Suggestion& suggestion : suggestions) titles += suggestion.title + "; ";
    return titles;
}

Bytes totalAfter(Document document, const Edit& edit) {
    applyEdit(document, edit);
    return must(solve(document, briefly())).total();
}

Profile profileOf(std::initializer_list<Bytes> values) {
    Profile profile;
    for (Step step = 0; const Bytes value : values) profile.continueWith(step++, value);
    return profile;
}

}  // namespace

class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void everyStepAddsUpInEveryGrouping() {
        QVERIFY(holdsForRandomSeeds(100, [](std::mt19937_64& random) {
            Document document = randomGraph(random);
            document.options.alignment = 24;
            document.options.reuse = static_cast<ReuseLevel>(random() % 5);
            const Solution solution = solved(document, "tflm");
            const auto step = static_cast<Step>(random() % solution.problem().steps);
            const Explanation explanation = explain(solution, step);
            Bytes sum = 0;
            for (const LiveGroup& share :
                 groupLiveBlocks(solution.problem(), explanation.live, static_cast<GroupBy>(random() % 4)))
                sum += share.size;
            return sum == solution.problem().live.at(step) && sum == explanation.liveBytes() &&
                   sum + explanation.holes == solution.total();
        }));
    }

    void eachTensorSaysWhyItIsLive() {
        const auto problem = problemOf(sampleDocument("order.json"));
        std::string reasons;
        for (const LiveBlock& presence : explainLiveBlocks(*problem, 3))
            reasons += fmt::format("{}: {}\n", nameOf(*problem, presence.item), describe(*problem, presence));
        QCOMPARE(reasons,
                 "wide_a: read by this step\nwide_b: held for step 4, idle for 2 steps\n"
                 "wide_c: held for step 5, idle for 2 steps\nnarrow_a: written by this step\n");
    }

    void ripplesAreNoPeaks() {
        const Profile live = profileOf({0, 100, 97, 99, 20, 60, 58, 61, 0, 100, 0});
        QCOMPARE(separatePeaks(live, {0, 10}, 9), (std::vector<Peak>{{1, 100}, {9, 100}, {7, 61}}));
        QCOMPARE(separatePeaks(live, {4, 8}, 9), (std::vector<Peak>{{7, 61}}));
    }

    void aLeakPilesUp() {
        const Overview overview = overviewOf(*problemOf(sampleDocument("traces/fragmented.pickle")));
        QCOMPARE(overview.leaks.size(), 1U);
        QCOMPARE(describe(overview.leaks[0]),
                 "train.py:52 log_loss piles up: 6 MiB more after 2 further iterations, or 3 MiB in each");

        Document bare = sampleDocument("traces/fragmented.pickle");
        bare.trace.set(&Trace::annotations, std::vector<Annotation>());
        QCOMPARE(overviewOf(*problemOf(bare)).leaks.at(0).source, "train.py:52 log_loss");
    }

    void adviceIsRankedAndNamesWhatDoesNotHelp() {
        const Document document = sampleDocument("order.json");
        const Advice advice = must(adviceFor(document, solved(document, "auto"), {}));
        QCOMPARE(titlesOf(advice.suggestions), "Reorder operators; ");
        VERIFY_CONTAINS(advice.ruledOut.at(0).detail, "shrinks by 2 KiB, but the caller must then hold them");
        QCOMPARE(advice.suggestions[0].total, 62 * 1024);
        VERIFY_CONTAINS(titlesOf(advice.whatIfs), "Halve the precision of wide_a");

        const Document chain = sampleDocument("tflite/classifier.tflite");
        const Advice none = must(adviceFor(chain, solved(chain, "auto"), {}));
        VERIFY_CONTAINS(titlesOf(none.ruledOut), "Reorder operators");
    }

    void adviceComesInPartsAndIgnoresTheThreads() {
        const Document document = decoderGraph(4);
        const Solution solution = solved(document, "tflm");
        std::vector<std::string> texts;
        for (const unsigned threads : {1U, 4U}) {
            PlanContext context = briefly();
            context.threads = threads;
            std::optional<std::string> finished;
            const Advice advice = must(adviceFor(document, solution, context, [&](const Advice& soFar) {
                if (!finished && soFar.pending > Advice::Part::Suggestions) finished = titlesOf(soFar.suggestions);
            }));
            QCOMPARE(finished.value(), titlesOf(advice.suggestions));
            QVERIFY(advice.pending == Advice::Part::None);
            texts.emplace_back();
            for (const auto& list : {advice.suggestions, advice.whatIfs, advice.ruledOut}) {
                for (const Suggestion& each : list)
                    texts.back() += fmt::format("{} {} {}\n", each.title, each.detail, each.total);
            }
        }
        QCOMPARE(texts[0], texts[1]);
        VERIFY_CONTAINS(texts[0], "A short search found no order");
    }

    void everySavingComesTrueAndWhatIfsAreMarked() {
        QVERIFY(holdsForRandomSeeds(40, [](std::mt19937_64& random) {
            Document document = randomGraph(random, static_cast<int>(random() % 2));
            document.options.planner = "xnnpack";
            document.options.reuse = static_cast<ReuseLevel>(random() % 3);
            const Solution solution = must(solve(document));
            const Advice advice = must(adviceFor(document, solution, briefly()));
            const auto comesTrue = [&](const Suggestion& each) {
                const Document byOptions =
                    must(loadDocument({.document = document}, {.overrides = each.options, .context = briefly()}));
                return totalAfter(document, each.edit) == each.total && totalAfter(byOptions, {}) == each.total &&
                       each.total + each.saving == solution.total();
            };
            const auto isMarked = [&](const Suggestion& each) {
                Document changed = document;
                applyEdit(changed, each.edit);
                return totalAfter(changed, {}) == each.total &&
                       std::ranges::any_of(problemOf(changed)->items, &Item::whatIf);
            };
            return std::ranges::all_of(advice.suggestions, comesTrue) && std::ranges::all_of(advice.whatIfs, isMarked);
        }));
    }

    void changesAreMatchedByNameOrSource() {
        const auto before = problemOf(documentOf(R"("tensors": [{"name": "same", "size": 1, "first": 0, "last": 0},
            {"name": "grows", "size": 10, "first": 0, "last": 0}, {"name": "goes", "size": 5, "first": 0, "last": 0},
            {"name": "old", "size": 9, "first": 0, "last": 0, "source": "net.py:4"}])"));
        const auto after = problemOf(documentOf(R"("tensors": [{"name": "comes", "size": 3, "first": 0, "last": 0},
            {"name": "grows", "size": 30, "first": 0, "last": 0}, {"name": "same", "size": 1, "first": 0, "last": 0},
            {"name": "new", "size": 8, "first": 0, "last": 0, "source": "net.py:4"}])"));
        QCOMPARE(sizeChanges(*before, *after),
                 (std::vector<Change>{
                     {"grows", "", 10, 30}, {"goes", "", 5, {}}, {"comes", "", {}, 3}, {"new", "old", 9, 8}}));
    }

    void linesThatAnEditHasShiftedAreMatched() {
        const auto run = [](int firstLine, int secondSize) {
            return problemOf(documentOf(
                fmt::format(R"("tensors": [{{"name": "a", "size": 4, "first": 0, "last": 0, "source": "net.py:{} f"}},
                {{"name": "b", "size": {}, "first": 0, "last": 0, "source": "net.py:{} f"}}])",
                            firstLine, secondSize, firstLine + 1)));
        };
        QCOMPARE(peakChanges(*run(9, 50), *run(10, 20), GroupBy::Source),
                 (std::vector<Change>{{"net.py:11 f", "net.py:10 f", 50, 20}}));
    }

    void aLineThatWentAndOneThatCameShiftNothing() {
        const auto run = [](int line, int size) {
            return problemOf(documentOf(fmt::format(
                R"("tensors": [{{"name": "a", "size": 5, "first": 0, "last": 0, "source": "net.py:20 f"}},
                {{"name": "b", "size": 40, "first": 0, "last": 0, "source": "net.py:30 f"}},
                {{"name": "c", "size": {}, "first": 0, "last": 0, "source": "net.py:{} f"}}])",
                size, line)));
        };
        QCOMPARE(peakChanges(*run(10, 100), *run(40, 7), GroupBy::Source),
                 (std::vector<Change>{{.name = "net.py:10 f", .before = 100}, {.name = "net.py:40 f", .after = 7}}));
    }
};

REGISTER_TEST(ExplainTest)
#include "explain_test.moc"
