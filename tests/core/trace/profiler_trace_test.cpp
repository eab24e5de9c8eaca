#include "core/explain/explanation.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <fmt/ranges.h>

using namespace stowage;
using namespace stowage::test;

namespace {

std::string memoryEvent(double time, int address, int bytes, int total, std::string_view name = "[memory]") {
    return fmt::format(
        R"({{"ph": "i", "name": "{}", "pid": 1, "tid": "main", "ts": {}, "args": {{"Addr": {}, "Bytes": {},
        "Device Type": 1, "Device Id": 3, "Total Allocated": {}, "Total Reserved": 8192}}}})",
        name, time, address, bytes, total);
}

std::string call(std::string_view category, std::string_view name, double from, double to,
                 std::string_view thread = "main") {
    return fmt::format(R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": 1, "tid": "{}", "ts": {}, "dur": {}}})",
                       category, name, thread, from, to - from);
}

std::string traceOf(const std::vector<std::string>& events) {
    return fmt::format(R"({{"schemaVersion": 1, "traceEvents": [{}]}})", fmt::join(events, ",\n"));
}

// Returns the name of an annotation, after it was written into a trace as it is and read back.
std::string nameAsRead(std::string_view name) {
    const Document document = documentIn(traceOf({call("user_annotation", name, 0, 9), memoryEvent(1, 0, 512, 512)}));
    return document.trace->annotations.at(0).name;
}

// Qt's moc does not know raw strings, and would lose its place among these quotes.
#ifndef Q_MOC_RUN
constexpr std::array faultyArguments{R"("a": , "b": -nan)",     R"("a": N/A,)",
                                     R"("a": ["x"y", True])",   "\"a\": \"x\"\n\"b\": 1",
                                     "\"a\": \"C:\\logs\\\"\n", R"("a": "say "hi", twice", "b": [inf])"};
constexpr std::array unescapedNames{R"(load "train" split)", R"({"a": "b", "c": 1})",           R"(say "hi")",
                                    R"(C:\data\)",           R"(torch\nn\functional.py(3): f)", "two\nlines"};
constexpr auto escapedName = R"({\"a\": \"b\", \"c\": \"\u00e9\\\"})";
constexpr auto nameWithoutEscapes = R"({"a": "b", "c": "é\"})";
#endif

}  // namespace

class ProfilerTraceTest : public QObject {
    Q_OBJECT

private slots:
    void profilerEventsArePairedInTheOrderOfTime() {
        const Document document = documentIn(traceOf(
            {memoryEvent(30, 512, -512, 1024), memoryEvent(30, 512, 512, 1536), memoryEvent(10.5, 512, 512, 2560),
             memoryEvent(20, 2048, -1024, 1536), memoryEvent(40, 0, 7000, 1536, "[OutOfMemory]"),
             call("cpu_op", "aten::empty", 10, 11), call("cpu_op", "aten::conv2d", 9, 12),
             call("cpu_op", "aten::other", 0, 50, "worker"), call("python_function", "net.py(7): forward", 8, 13),
             call("user_annotation", "ProfilerStep#4", 5, 35)}));
        const Tensor& made = tensorNamed(document, "aten::conv2d #1");
        QCOMPARE((Lifetime{*made.first, *made.last}), (Lifetime{1, 2}));
        QCOMPARE(made.details->source, "net.py:7 forward");
        QCOMPARE(document.pools[made.pool], "cuda:3");
        QCOMPARE(tensorNamed(document, "ProfilerStep#4 #1").first, 4);
        QCOMPARE(tensorNamed(document, "older #1").last, 1);
        QCOMPARE(document.excludes, "1 KiB on cuda:3 from before the trace");
        QCOMPARE(iterationsOf(document), (std::vector<Annotation>{{"ProfilerStep#4", {1, 4}}}));

        const Explanation failure = explain(solved(document, "recorded"), 5);
        QCOMPARE(failure.allocator->free, 8192 - 1536);
        QCOMPARE(failure.diagnosis->cause, Diagnosis::Cause::Demand);
    }

    void profilerTracesSayWhatIsWrong() {
        VERIFY_CONTAINS(errorOf(readDocumentBytes(traceOf({call("cpu_op", "aten::add", 0, 1)}), "t.json")),
                        "profile_memory=True");
        const std::string whole = traceOf({memoryEvent(1, 0, 4, 4), memoryEvent(2, 0, -4, 0)});
        VERIFY_CONTAINS(errorOf(readDocumentBytes(whole.substr(0, whole.size() - 9), "t.json")),
                        "line 4: the JSON ends too soon");
        VERIFY_CONTAINS(errorOf(readDocumentBytes(R"([{"ph": "i", "name": "[memory]", "ts": 1}])", "t.json")),
                        "'Bytes' is missing");
        VERIFY_CONTAINS(errorOf(readDocumentBytes(pytorchFile("from_2021.json"), "t.json")), "no 'Addr'");
        VERIFY_CONTAINS(errorOf(readDocumentBytes(whole + whole, "t.json")), "follows the end");
        VERIFY_CONTAINS(errorOf(readDocumentBytes(traceOf({R"({"args": {"a": 1})"}), "t.json")), "closes nothing");
        QCOMPARE(
            problemOf(documentIn(contentOf(sourcePath(u"samples/traces/resnet18_infer.trace.json.gz"_s))))->live.peak,
            10'039'296);
    }

    void tracesThatAreNotValidJsonOpen() {
        QCOMPARE(problemOf(documentIn(pytorchFile("quotes.json")))->live.peak, 6000);
        QCOMPARE(problemOf(documentIn(pytorchFile("not_a_number.json")))->live.peak, 8704);
        const Document strayBytes = documentIn(pytorchFile("raw_names.json"));
        QCOMPARE(problemOf(strayBytes)->live.peak, 66'816);
        QVERIFY(documentIn(savedText(strayBytes)).trace == strayBytes.trace);

        for (const char* arguments : faultyArguments) {
            const std::string faulty = fmt::format(R"({{"ph": "X", "args": {{{}}}}})", arguments);
            QCOMPARE(documentIn(traceOf({faulty, memoryEvent(1, 0, 512, 512)})).tensors.size(), 1U);
        }
    }

    void namesSurviveWithOrWithoutEscapes() {
        for (const char* name : unescapedNames) QCOMPARE(nameAsRead(name), name);
        QCOMPARE(nameAsRead(escapedName), nameWithoutEscapes);
        QCOMPARE(nameAsRead(std::string(200'000, 'x')).size(), 200'000U);
    }

    void lostEventsNeitherOverlapBlocksNorChangeThePeak() {
        const ImportedDocument import =
            must(readDocumentBytes(traceOf({memoryEvent(1, 0, 512, 1536), memoryEvent(2, 0, -512, 1024),
                                            memoryEvent(3, 4096, 512, 2560), memoryEvent(4, 0, -1024, 1536)}),
                                   "t.json"));
        VERIFY_CONTAINS(import.warnings.at(0), "lacks the allocation of 1 block");
        const Solution solution = solved(import.document, "recorded");
        QVERIFY(solution.faults().empty());
        QCOMPARE(solution.problem().live.peak + import.document.trace->devices[0].unseen, 2560);
    }
};

REGISTER_TEST(ProfilerTraceTest)
#include "profiler_trace_test.moc"
