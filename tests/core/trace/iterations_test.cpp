#include "core/explain/explanation.h"
#include "core/explain/what_ifs.h"
#include "tests/reference/scripted_snapshot.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <deque>

using namespace stowage;
using namespace stowage::test;

namespace {

// Runs a loop in which line 10 makes a temporary block, and `body` does the rest.
ScriptedSnapshot loopOf(int iterations, const std::function<void(ScriptedSnapshot&, int)>& body,
                        ScriptedSnapshot run = {}) {
    for (int iteration = 0; iteration < iterations; ++iteration) {
        run.free(run.allocate(64 * mebibyte, 10));
        body(run, iteration);
        run.endIteration();
    }
    return run;
}

std::string leaksIn(const std::string& bytes) {
    std::string text;
    for (const Leak& leak : overviewOf(*problemOf(documentIn(bytes))).leaks)
        text += fmt::format("{}: {};", leak.source, formatBytes(leak.growth));
    return text;
}

std::string titlesOf(const Document& document) {
    std::string titles;
    for (const WhatIf& whatIf : whatIfsOf(*problemOf(document))) titles += whatIf.title + ';';
    return titles;
}

Bytes peakAfter(Document document, const WhatIf& whatIf) {
    applyEdit(document, whatIf.edit);
    return problemOf(document)->live.peak;
}

}  // namespace

class IterationsTest : public QObject {
    Q_OBJECT

private slots:
    void aLeakNeedNotGrowInEveryIteration() {
        VERIFY_CONTAINS(leaksIn(pytorchFile("nine_iterations.pickle")), "train.py:57 log_sample");
        for (const int period : {1, 2, 3}) {
            const auto leak = [period](ScriptedSnapshot& run, int iteration) {
                if (iteration % period == 0) run.allocate(2 * mebibyte, 20);
            };
            QCOMPARE(leaksIn(loopOf(4 * period, leak).pickled()), "main.py:20 run: 6 MiB;");
        }
    }

    void aBlockThatIsExtendedEachTimeIsALeak() {
        std::uint64_t history = 0;
        const auto extend = [&](ScriptedSnapshot& run, int iteration) {
            const std::uint64_t old = std::exchange(history, run.allocate((iteration + 1) * mebibyte, 20));
            if (iteration > 0) run.free(old);
        };
        QCOMPARE(leaksIn(loopOf(5, extend).pickled()), "main.py:20 run: 4 MiB;");
    }

    void warmingUpAndBoundedCachesAreNoLeaks() {
        const auto warmUp = [](ScriptedSnapshot& run, int iteration) {
            if (iteration < 2) run.allocate(2 * mebibyte, 20);
        };
        QCOMPARE(leaksIn(loopOf(6, warmUp).pickled()), "");

        for (const std::size_t kept : {0, 3}) {
            std::deque<std::uint64_t> cache;
            const auto keep = [&](ScriptedSnapshot& run, int /*iteration*/) {
                cache.push_back(run.allocate(2 * mebibyte, 20));
                if (cache.size() <= 3) return;
                for (; cache.size() > kept; cache.pop_front()) run.free(cache.front());
            };
            QCOMPARE(leaksIn(loopOf(7, keep).pickled()), "");
        }
    }

    void replacedStateIsNoLeak() {
        ScriptedSnapshot start;
        std::array<std::uint64_t, 6> state{};
        for (std::uint64_t& address : state) address = start.allocate(2 * mebibyte, 5);
        start.forgotten = start.events.size();
        const auto replace = [&](ScriptedSnapshot& run, int iteration) {
            run.allocate(2 * mebibyte, 20);
            run.free(state.at(iteration));
            run.allocate(4 * mebibyte, 21);
        };
        QCOMPARE(leaksIn(loopOf(6, replace, start).pickled()), "main.py:21 run: 20 MiB;");
    }

    void layersAreNoIterations() {
        std::vector<std::uint64_t> activations;
        ScriptedSnapshot pass = loopOf(
            8, [&](ScriptedSnapshot& run, int /*layer*/) { activations.push_back(run.allocate(2 * mebibyte, 20)); });
        pass.optimizerSteps.clear();
        VERIFY_CONTAINS(leaksIn(pass.pickled()), "main.py:20");
        for (const std::uint64_t address : activations) pass.free(address);
        QCOMPARE(leaksIn(pass.pickled()), "");
    }

    void unrecordedFreesAreNoLeaks() {
        ScriptedSnapshot run = loopOf(5, [](ScriptedSnapshot&, int) {});
        run.allocate(2 * mebibyte, 30);
        run.skipped = {"free_requested", "free_completed"};
        QCOMPARE(leaksIn(run.pickled()), "");
    }

    void whatIfsActInEveryIteration() {
        const Document document = documentIn(pytorchFile("three_iterations.pickle"));
        const auto problem = problemOf(document);
        const std::vector<WhatIf> whatIfs = whatIfsOf(*problem);
        QCOMPARE(whatIfs.at(0).title, "Offload or recompute model.py:20 forward");
        QCOMPARE(peakAfter(document, whatIfs.at(0)), problem->live.peak - 224 * mebibyte);
        QCOMPARE(whatIfs.at(1).title, "Halve the precision of model.py:20 forward");
        QCOMPARE(peakAfter(document, whatIfs.at(1)), problem->live.peak - 128 * mebibyte);
    }

    void onlyWideFloatsAreHalvedAndTitlesDiffer() {
        QCOMPARE(titlesOf(documentOf(R"("tensors": [
            {"name": "indices", "shape": [900], "dtype": "int64", "first": 0, "last": 1},
            {"name": "mask", "shape": [900], "dtype": "bool", "first": 0, "last": 1},
            {"name": "narrow", "shape": [900], "dtype": "float16", "first": 0, "last": 1},
            {"name": "one/block/out", "shape": [20], "dtype": "float32", "first": 0, "last": 1},
            {"name": "two/block/out", "shape": [10], "dtype": "float32", "first": 0, "last": 1}])")),
                 "Halve the precision of one/block/out;Halve the precision of two/block/out;");
    }
};

REGISTER_TEST(IterationsTest)
#include "iterations_test.moc"
