#include "core/explain/document_run.h"
#include "core/io/export.h"
#include "core/io/json/steps_json.h"
#include "tests/reference/generators.h"
#include "tests/support/registry.h"
#include "tests/support/vectors.h"

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

constexpr Bytes kibibyte = 1024;

Script scriptIn(std::string_view text) {
    return std::get<ImportedScript>(must(readBytes(text, "test"))).script;
}

RunPtr runOf(const AllocatorConfig& config, std::string_view exercise) {
    return runScript({config, must(parseExercise(exercise, {config}))});
}

std::string sentenceAt(const ScriptRun& run, std::size_t position) {
    return run.describeStep(run.stateAt(position)).sentence;
}

std::string lastSentence(const RunPtr& run) {
    return sentenceAt(*run, run->moments().size());
}

Script randomScript(std::mt19937_64& random, const AllocatorConfig& config) {
    Script script{config};
    std::vector<std::string> live;
    const auto largest = static_cast<std::uint64_t>(*capacityOf(config) / 6);
    for (int turn = 0; turn < 80; ++turn) {
        if (live.empty() || random() % 5 < 3) {
            live.push_back(std::to_string(turn));
            script.requests.emplace_back(live.back(), 1 + random() % (1 + (largest >> random() % 8)), random() % 2);
        } else if (random() % 10 == 0) {
            script.requests.emplace_back();
        } else {
            std::swap(live.back(), live[random() % live.size()]);
            script.requests.emplace_back(live.back());
            live.pop_back();
        }
    }
    return script;
}

// Chooses among all holes by the textbook's rule, with no index.
std::optional<HeapBlock> plainChoice(std::string_view rule, const HeapState& state, Bytes size,
                                     std::pair<std::uint32_t, Units> rover) {
    const auto rank = [&](const HeapBlock& hole) -> Units {
        if (rule == "next-fit") return std::pair(hole.segment, hole.address + hole.length) <= rover ? 1 : 0;
        if (rule == "first-fit") return 0;
        return rule == "best-fit" ? hole.length : -hole.length;
    };
    std::optional<HeapBlock> best;
    for (const HeapBlock& hole : state.blocks) {
        if (!hole.owner && hole.length >= size && (!best || rank(hole) < rank(*best))) best = hole;
    }
    return best;
}

bool followsTheTextbook(std::mt19937_64& random) {
    AllocatorConfig config{.type = allocatorTypes()[random() % 4]};
    while (config.holes.size() < 4) config.holes.push_back(static_cast<Bytes>(50 * (1 + random() % 12)));
    const RunPtr run = runScript(randomScript(random, config));
    std::pair<std::uint32_t, Units> rover;
    for (std::size_t request = 0; request < run->outcomes().size(); ++request) {
        const auto size = run->script().requests[request].size;
        if (!size) continue;
        const auto hole = plainChoice(config.type->id, run->stateAt(run->startOf(request)), *size, rover);
        const ScriptRun::Outcome& outcome = run->outcomes()[request];
        if (hole ? outcome.address != hole->address || outcome.segment != hole->segment : outcome.address.has_value())
            return false;
        if (hole) rover = {hole->segment, hole->address + *size};
    }
    return true;
}

// The blocks that are rebuilt from the moments must agree with what the allocator itself reported.
bool statesAgreeWithOutcomes(std::mt19937_64& random) {
    AllocatorConfig config{.type = &bestFitType, .capacity = 200 << 20, .allowGrowth = random() % 2 == 0};
    config.conf = std::array{"", "expandable_segments:True", "max_split_size_mb:21"}[random() % 3];
    const RunPtr run =
        runScript(randomScript(random, switchedTo(*allocatorTypes()[random() % allocatorTypes().size()], config)));
    const auto overlap = [](const HeapBlock& a, const HeapBlock& b) {
        return a.segment == b.segment && a.address + a.length > b.address;
    };
    for (HeapState state = run->stateAt(0); state.position < run->moments().size();) {
        state = run->stateAt(state.position + 1, state);
        if (run->describeStep(state).sentence.empty() ||
            std::ranges::adjacent_find(state.blocks, overlap) != state.blocks.end())
            return false;
        const ScriptRun::Outcome& outcome = run->outcomes()[run->momentBefore(state.position)->request];
        const auto figures = [](const SpaceUsage& usage) {
            return std::tuple(usage.reserved, usage.free, usage.largestFree);
        };
        if (state.position == outcome.end &&
            (figures(state.usage) != figures(outcome.usage) || outcome.usage.wasted < 0))
            return false;
    }
    return run->mistakes().empty();
}

}  // namespace

class AllocatorsTest : public QObject {
    Q_OBJECT

private slots:
    void matchTheRealSystems() {
        for (const nlohmann::json& vector : vectorsOf("allocators")) {
            std::ostringstream text;
            writeStepsJson(runSideBySide(scriptIn(vector["requests"].dump())), text);
            auto steps = nlohmann::json::parse(text.str())["steps"];
            for (std::size_t step = 0; step < vector["expect"].size(); ++step) {
                for (const auto& [key, value] : vector["expect"][step].items())
                    QCOMPARE(steps[step][key].dump(), value.dump());
            }
        }
    }

    void theFitsFollowTheTextbook() { QVERIFY(holdsForRandomSeeds(30, followsTheTextbook)); }
    void everyStateCanBeRebuiltAndExplained() { QVERIFY(holdsForRandomSeeds(40, statesAgreeWithOutcomes)); }

    void readsHolesAndRequestsAsTextbooksStateThem() {
        const AllocatorConfig config{.type = &firstFitType, .holes = must(parseHoles("100, 500,200, 300 and 600 KiB"))};
        QCOMPARE(formatHoles(config), "100, 500, 200, 300, 600 KiB");
        const RunPtr run = runOf(config, "212, 417, 112 and 426");
        QCOMPARE(run->script().requests.back().size, 426 * kibibyte);
        QCOMPARE(sentenceAt(*run, 1),
                 "A needs 212 KiB. From the lowest address, the search passes 1 hole that is too small, and stops at "
                 "the 500 KiB hole in segment 1.");
        QCOMPARE(lastSentence(run),
                 "D cannot be served: 959 KiB is free in 5 holes, but it needs 426 KiB in one piece and the largest "
                 "hole is 300 KiB.");
        VERIFY_CONTAINS(errorOf(parseHoles("1,024")), "a comma separates two holes");
    }

    void readsStreamsAndEmptyingBack() {
        const auto requests =
            must(parseExercise("A 4M on stream 2, torch.cuda.empty_cache(), my stream buffer 1K", {}));
        std::string text;
        for (const ScriptRequest& request : requests) text += describe(request) + ';';
        QCOMPARE(text, "alloc A 4 MiB on stream 2;empty cache;alloc my stream buffer 1 KiB;");
        QVERIFY(must(parseExercise(text, {})) == requests);
    }

    void aFailureSaysWhyInBytes() {
        VERIFY_CONTAINS(
            lastSentence(runOf({.type = &tlsfType, .capacity = 1048}, "A 1000, B 24, free A, C 1000")),
            "a free block of 1000 B would hold its 1000 B, but the search starts at the next size class, 1008 B");
        const AllocatorConfig gpu{.type = &pytorchType, .capacity = 21 << 20};
        VERIFY_CONTAINS(lastSentence(runOf(gpu, "A 2M, B 2M on stream 1")),
                        "it needs 20 MiB from the device, which has 1 MiB left. The cache has 18 MiB free, but none of "
                        "it is in the large pool of stream 1");
    }

    void switchingAllocatorsAndBackKeepsTheHoles() {
        const AllocatorConfig given{.type = &firstFitType, .holes = {100 * kibibyte, 500 * kibibyte}};
        const AllocatorConfig buddy = switchedTo(buddyType, switchedTo(tlsfType, given));
        QCOMPARE(capacityOf(buddy), 1024 * kibibyte);
        QVERIFY(servesAlike(switchedTo(firstFitType, buddy), given));
    }

    void aComparisonSurvivesSaving() {
        const Script script = scriptIn(R"({"format": "stowage-requests", "version": 1, "allocator": "pytorch",
            "settings": {"capacity": "1 GiB", "conf": "roundup_power2_divisions:[256:1,>:4]"}, "beside": ["buddy", "next-fit"],
            "script": [{"alloc": "A", "size": 5, "stream": 3}, {"empty_cache": true}]})");
        std::ostringstream text;
        writeScriptJson(script, text);
        const Script reopened = scriptIn(text.str());
        QVERIFY(reopened.config == script.config && reopened.requests == script.requests);
        QVERIFY(std::ranges::equal(reopened.beside, script.beside, servesAlike));
    }

    void everyAllocatorServesAModelAndItsLayoutVerifies() {
        const auto problem = problemOf(inferenceProblem(120));
        for (const AllocatorType* type : allocatorTypes()) {
            const DocumentRun run = must(runDocument(problem, {{.type = type}}));
            QVERIFY(run.runs.front()->failures().empty());
            const Solution layout = must(layoutOf(run));
            QVERIFY(layout.faults().empty() && layout.total() >= run.problem->live.peak);
        }
    }
};

REGISTER_TEST(AllocatorsTest)
#include "allocators_test.moc"
