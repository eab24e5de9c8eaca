#include "core/alloc/buddy/run.h"
#include "core/explain/document_run.h"
#include "core/io/export.h"
#include "core/io/json/steps_json.h"
#include "tests/reference/generators.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <nlohmann/json.hpp>

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

Script scriptFrom(std::string_view exercise, BuddyConfig config = {}) {
    const AllocatorConfig space{.buddy = config};
    return {space, must(parseExercise(exercise, {space}))};
}

// Knows only who owns each unit. The free segments are then the largest aligned blocks in which nobody does.
class NaiveSpace {
public:
    explicit NaiveSpace(Units units) : m_owners(units) {}

    std::vector<HeapBlock> freeSegments() const {
        std::vector<HeapBlock> found;
        collect(0, std::ssize(m_owners), found);
        return found;
    }

    std::optional<Units> allocate(const std::string& name, Units count) {
        auto segments = freeSegments();
        std::erase_if(segments, [&](const HeapBlock& segment) { return segment.length < count; });
        if (segments.empty()) return std::nullopt;
        const Units address = std::ranges::min(segments, {}, &HeapBlock::length).address;
        std::fill_n(m_owners.begin() + address, count, name);
        return address;
    }

    void release(const std::string& name) { std::ranges::replace(m_owners, name, std::string()); }

private:
    void collect(Units address, Units length, std::vector<HeapBlock>& found) const {
        if (std::ranges::all_of(std::span(m_owners).subspan(address, length), &std::string::empty)) {
            found.push_back({address, length});
        } else if (length > 1) {
            collect(address, length / 2, found);
            collect(address + length / 2, length / 2, found);
        }
    }

    std::vector<std::string> m_owners;
};

bool tiles(const std::vector<HeapBlock>& segments, Units units) {
    Units end = 0;
    for (const HeapBlock& segment : segments) {
        if (segment.address != end || segment.address % segment.length != 0) return false;
        end += segment.length;
    }
    return end == units;
}

bool agreesWithTheNaiveSpace(std::mt19937_64& random) {
    const BuddyConfig config{.logMin = 2, .levels = 3 + static_cast<int>(random() % 5), .trim = random() % 3 > 0};
    Script script{{.buddy = config}};
    NaiveSpace naive(config.units());
    std::vector<std::string> live;
    std::vector<std::vector<HeapBlock>> freeAfter;
    for (int turn = 0; turn < 200 || !live.empty(); ++turn) {
        if (turn < 200 && (live.empty() || random() % 2 == 0)) {
            const ScriptRequest& request =
                script.requests.emplace_back(std::to_string(turn), 1 + random() % config.units());
            if (naive.allocate(request.name, config.unitsFor(*request.size))) live.push_back(request.name);
        } else {
            std::swap(live.back(), live[random() % live.size()]);
            naive.release(script.requests.emplace_back(live.back()).name);
            live.pop_back();
        }
        freeAfter.push_back(naive.freeSegments());
    }
    const BuddyRun run(script);
    for (std::size_t position = 0; position <= run.moments().size(); ++position) {
        const BuddyState state(run, position);
        if (!tiles(state.blocks, config.units()) || run.describeStep(state).sentence.empty()) return false;
    }
    for (std::size_t request = 0; request < freeAfter.size(); ++request) {
        auto segments = run.stateAt(run.outcomes()[request].end).blocks;
        std::erase_if(segments, [](const HeapBlock& segment) { return segment.owner.has_value(); });
        if (segments != freeAfter[request]) return false;
    }
    return run.mistakes().empty() && run.stateAt(run.moments().size()).blocks.size() == 1;
}

}  // namespace

class BuddyTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheRealSystem() {
        std::istringstream lines(contentOf(sourcePath(u"tests/data/vectors/buddy.jsonl"_s)));
        int cases = 0;
        for (std::string line; std::getline(lines, line); ++cases) {
            auto vector = nlohmann::json::parse(line);
            vector.update({{"format", "stowage-buddy"}, {"version", 1}});
            std::ostringstream text;
            writeBuddyStepsJson(BuddyRun(std::get<ImportedScript>(must(readBytes(vector.dump(), "test"))).script),
                                text);
            const auto steps = nlohmann::json::parse(text.str())["steps"];
            for (std::size_t step = 0; step < vector["expect"].size(); ++step) {
                for (const auto& [key, value] : vector["expect"][step].items())
                    QCOMPARE(steps[step][key].dump(), value.dump());
            }
        }
        QCOMPARE(cases, 40);
    }

    // The naive space's free segments are maximal, so agreeing with it also means that no two free buddies coexist.
    void tilesTheSpaceMergesFullyAndEndsAsOneBlock() { QVERIFY(holdsForRandomSeeds(40, agreesWithTheNaiveSpace)); }

    void aHugeSpaceCostsOnlyItsSegments() {
        const BuddyRun run(scriptFrom("A 1, B 4 EiB", {.logMin = 0, .levels = 48}));
        QCOMPARE(run.stateAt(run.moments().size()).blocks.size(), 48U);
        VERIFY_CONTAINS(run.describeStep(run.stateAt(run.moments().size())).sentence, "more than the whole space");
    }

    void readsExercisesAsTheyAreWritten() {
        std::string text;
        for (const ScriptRequest& request :
             scriptFrom("A 100, B = 1,024 B; alloc my buffer: 2 K\n5K,free(A), Free B.").requests)
            text += describe(request) + '|';
        QCOMPARE(text, "alloc A 100 KiB|alloc B 1 KiB|alloc my buffer 2 KiB|alloc C 5 KiB|free A|free B|");
        VERIFY_CONTAINS(errorOf(parseExercise("A lots", {})), "'A lots' is not a request");
    }

    void namesMistakes() {
        const BuddyRun run(scriptFrom("A 0, free Z, B 1, B 1, C 99, free C"));
        const std::map<std::size_t, std::string> expected{{0, "a request must be for at least 1 byte"},
                                                          {1, "nothing named 'Z' has been allocated"},
                                                          {3, "'B' is still in use"}};
        VERIFY_CONTAINS(run.describeStep(run.stateAt(run.moments().size())).sentence, "C was never served");
        QVERIFY(run.mistakes() == expected);
    }

    void tellsEventsWithTheirNumbers() {
        const BuddyRun run(scriptFrom("A 4, B 4, C 5, free A, free B"));
        const StepDescription merge = run.describeStep(run.stateAt(run.moments().size() - 1));
        QCOMPARE(merge.sentence,
                 "The block at 4 has its buddy at 4 XOR 4 = 0. That block is free and the same size, so the two become "
                 "one 8 KiB block.");
        QCOMPARE(merge.arithmetic, "00100 XOR 00100 = 00000");
        const BuddyState end(run, run.moments().size());
        VERIFY_CONTAINS(run.describeStep(end).sentence,
                        "That block is split and C is using part of it, so merging stops.");
        QCOMPARE(std::tuple(end.percentFree, end.usage.largestFree, end.savedByTrimming),
                 std::tuple(84, Bytes{16384}, Bytes{3072}));
    }

    void wasteGoesWithItsBlockBeforeAnyMerge() {
        const BuddyRun run(scriptFrom("A 5, free A", {.logMin = 10, .levels = 6, .trim = false}));
        const std::size_t taken = run.outcomes().front().end;
        QCOMPARE(BuddyState(run, taken).usage.wasted, 3072);
        QCOMPARE(BuddyState(run, taken + 1).usage.wasted, 0);
    }

    void aScriptSurvivesSaving() {
        const Script script = scriptFrom("A 100, free A", {.logMin = 3, .levels = 20, .trim = false});
        std::ostringstream text;
        writeScriptJson(script, text);
        QVERIFY(std::get<ImportedScript>(must(readBytes(text.str(), "test"))).script == script);
    }

    void thePlannerAndTheDrivenScriptAgree() {
        const Solution solution = solved(inferenceProblem(500), "buddy");
        const DocumentRun driven = must(runDocument(std::make_shared<const Problem>(solution.problem()), {}));
        QVERIFY(must(layoutOf(driven)).plan() == solution.plan());
        QVERIFY(capacityOf(driven.runs.front()->script().config) < 2 * solution.total());
    }

    void thePlannerTakesItsOptionsOrRefuses() {
        const auto total = [](std::string_view options) {
            const auto problem = problemOf(documentOf(fmt::format(
                R"({}, "tensors": [{{"name": "a", "size": 5, "first": 0, "last": 1}}, {{"name": "b", "size": 1, "first": 1, "last": 1}}])",
                options)));
            return solve(problem, *must(findPlanner("buddy"))).map(&Solution::total);
        };
        QCOMPARE(must(total(R"("buddy": {})")), 6);
        QCOMPARE(must(total(R"("buddy": {"trim": false})")), 9);
        VERIFY_CONTAINS(errorOf(total(R"("buddy": {"levels": 3})")), "is full when 'a' arrives");
        VERIFY_CONTAINS(errorOf(total(R"("alignment": 6)")), "powers of two");
    }
};

REGISTER_TEST(BuddyTest)
#include "buddy_test.moc"
