#include "core/io/executorch/program.h"
#include "core/io/export.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

using namespace stowage;
using namespace stowage::test;

// The programs were made by ExecuTorch 1.5's exporter. The expected peaks are those of its planner's own lifetimes.
namespace {

std::string programPath(std::string_view name) {
    const std::string file =
        name == "speech" ? "samples/executorch/speech" : fmt::format("tests/data/executorch/{}", name);
    return sourcePath(formatted("{}.pte", file)).toStdString();
}

Result<PlannedFile> planned(const std::string& path, const Options& options = {}) {
    return readDocumentFile(path, {.part = options.part()}).and_then([&](ImportedDocument import) {
        return runPipeline(std::move(import), {.overrides = options});
    });
}

Solution planOf(const std::string& path, const Options& options = {}) {
    return must(planned(path, options)).solution;
}

std::vector<Bytes> arenasOf(const std::string& path, std::string_view name) {
    const executorch::Program program = executorch::readProgram(contentOf(QString::fromStdString(path)), {});
    std::vector<Bytes> sizes;
    for (const auto& arena : std::ranges::find(program.methods, name, &executorch::Method::name)->arenas)
        sizes.push_back(arena.size);
    return sizes;
}

}  // namespace

class ExecuTorchTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::string m_output = m_folder.filePath(u"out.pte"_s).toStdString();

    std::string refusalOf(std::string_view program, Options options = {}) const {
        options.planner = options.planner.value_or("auto");
        return errorOf(exportPlan(planOf(programPath(program), options), m_output));
    }

private slots:
    void programsOpenWithTheirOwnPlan() {
        const auto cases = std::to_array<std::tuple<std::string_view, Bytes, Bytes>>({{"speech", 53248, 43008},
                                                                                      {"dynamic", 9344, 7552},
                                                                                      {"output_views", 1728, 1568},
                                                                                      {"two_arenas", 16448, 13440},
                                                                                      {"align64", 5120, 5120}});
        for (const auto& [name, total, peak] : cases) {
            const Solution own = planOf(programPath(name));
            QCOMPARE(own.planner().id, "recorded");
            QVERIFY(own.faults().empty());
            QCOMPARE(own.total(), total);
            QCOMPARE(own.problem().live.peak, peak);
        }
    }

    void tensorsHaveTheirOperatorAndLine() {
        const Document document = must(readDocumentFile(programPath("speech"))).document;
        QCOMPARE(tensorNamed(document, "cat").details->source, "model.py:15 forward");
        QCOMPARE(tensorNamed(document, "input_0").role, Role::Input);
        QCOMPARE(opAt(document, 6)->type, "cat");
        Document reopened = documentIn(savedText(document));
        QVERIFY(reopened.tensors == document.tensors && reopened.trace == document.trace);
        QCOMPARE(reopened.options.method, "forward");
    }

    void aMethodIsChosenByName() {
        QCOMPARE(planOf(programPath("speech"), {.method = "detect_voice"}).total(), 11248);
        QCOMPARE(planOf(programPath("shared_state")).problem().document.options.method, "prefill");
        VERIFY_CONTAINS(errorOf(planned(programPath("speech"), {.method = "run"})),
                        "there is no method 'run'; choose 'forward' (52 KiB) or 'detect_voice' (11 KiB)");
        VERIFY_CONTAINS(errorOf(planned(sourcePath(u"samples/unet.json"_s).toStdString(), {.method = "run"})),
                        "--method does not apply");
    }

    void stateLastsThroughAMethodWithoutInputs() {
        const Solution own = planOf(programPath("state_no_input_late"));
        const Problem& problem = own.problem();
        QVERIFY(problem.items[itemNamed(problem, "state_0")].life == plannedSteps(problem));
    }

    void theWrittenProgramHasTheNewPlanAndTheSameWeights() {
        const Solution best = planOf(programPath("speech"), {.planner = "auto"});
        VERIFY_CONTAINS(must(exportPlan(best, m_output)).front(), "43,008 B in all, where it needed 53,248 B");
        QCOMPARE(offsetsOf(planOf(m_output)), offsetsOf(best));
        QCOMPARE(arenasOf(m_output, "forward"), std::vector<Bytes>{43008});
        QCOMPARE(offsetsOf(planOf(m_output, {.method = "detect_voice"})),
                 offsetsOf(planOf(programPath("speech"), {.method = "detect_voice"})));
        const auto weightsOf = [](const std::string& path) {
            const std::string bytes = contentOf(QString::fromStdString(path));
            const std::uint64_t start = executorch::readProgram(bytes, {}).header->segmentsStart;
            return std::pair(start % 128, bytes.substr(start));
        };
        QVERIFY(weightsOf(m_output) == weightsOf(programPath("speech")));
    }

    void aDelegatesPaddingIsKeptAndCounted() {
        const Solution best = planOf(programPath("xnnpack_lstm"), {.planner = "auto", .capacity = {{allPools, 1300}}});
        QCOMPARE(best.total(), 1296);
        QCOMPARE(verdictOf(best), Verdict::Exceeds);
        VERIFY_CONTAINS(best.problem().document.excludes, "the tensors inside XnnpackBackend");
        must(exportPlan(best, m_output));
        QCOMPARE(arenasOf(m_output, "forward"), std::vector<Bytes>{1296 + 64});
    }

    void sharedStateStaysWhereItIs() {
        const Solution best = planOf(programPath("shared_state"), {.planner = "auto"});
        VERIFY_CONTAINS(must(exportPlan(best, m_output)).front(), "the state that it shares with 'decode' stays");

        Document unpinned = best.problem().document;
        for (const TensorId id : unpinned.tensors.ids()) {
            if (Tensor& tensor = unpinned.tensors.edit(id); tensor.pin) tensor.pin = *tensor.pin + 16;
        }
        VERIFY_CONTAINS(errorOf(exportPlan(solved(unpinned, "auto"), m_output)),
                        "which 'decode' may expect where it is");
    }

    void unsafePlansAreRefused() {
        VERIFY_CONTAINS(describeReplanning(planOf(programPath("cond"), {.planner = "auto"})),
                        "an estimate, since a move");
        VERIFY_CONTAINS(refusalOf("cond"), "is not safe, since a move makes one tensor refer to another's bytes");
        VERIFY_CONTAINS(refusalOf("map"), "which values last from one iteration to the next");
        VERIFY_CONTAINS(refusalOf("reinplace"), "the program's own plan overlaps tensors");
        VERIFY_CONTAINS(refusalOf("align64", {.alignment = 16}), "an alignment that is a multiple of 64");
        VERIFY_CONTAINS(refusalOf("speech", {.io = IoMode::Outside}), "plan without --io outside");
        VERIFY_CONTAINS(refusalOf("two_arenas", {.pool = "arena1"}), "plan without --pool");
        VERIFY_CONTAINS(refusalOf("speech", {.planner = "no-reuse"}), "and the program as it is only 53,248 B");

        Document shortened = must(readDocumentFile(programPath("speech"))).document;
        shortened.tensors.edit(TensorId{}).last = 0;
        VERIFY_CONTAINS(errorOf(exportPlan(solved(shortened, "auto"), m_output)), "this is a what-if");
    }

    void damageIsAnErrorOrAnotherProgram() {
        const std::string whole = contentOf(QString::fromStdString(programPath("cond")));
        QVERIFY(holdsForRandomSeeds(300, [&](std::mt19937_64& random) {
            std::string bytes = whole;
            bytes[8 + random() % (bytes.size() - 8)] = static_cast<char>(random() % 32);
            const auto solution = readDocumentBytes(bytes, "a.pte").and_then([](ImportedDocument import) {
                return solve(std::move(import.document), briefly());
            });
            return errorOf(solution).find("a bug in Stowage") == std::string::npos;
        }));
    }
};

REGISTER_TEST(ExecuTorchTest)
#include "executorch_test.moc"
