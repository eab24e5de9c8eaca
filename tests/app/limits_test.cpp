// Input beyond each limit in docs/formats.md is refused by a program that has little memory.
#include "tests/support/onnx_builder.h"
#include "tests/support/registry.h"
#include "tests/support/shell.h"
#include "tests/support/tflite_builder.h"

using namespace stowage;
using namespace stowage::test;

namespace {

// AddressSanitizer needs all the address space, and has a cap of its own.
#ifdef __SANITIZE_ADDRESS__
constexpr std::string_view memoryCap = "export ASAN_OPTIONS=hard_rss_limit_mb=500:quarantine_size_mb=16";
#else
constexpr std::string_view memoryCap = "ulimit -v 500000";
#endif

constexpr std::string_view documentStart = R"({"format": "stowage", "version": 1, )";

// Runs a line that ends in a command of Stowage's, and returns its message if it refuses its input.
std::string refusalOf(const Shell& shell, std::string_view line) {
    const Outcome outcome = shell.run(fmt::format("{}; {} -o kept.json", memoryCap, line));
    if (contentOf(shell.path("kept.json")) != "precious") return "(the output was replaced)";
    return outcome.status == 2 ? outcome.err : fmt::format("(exit status {})", outcome.status);
}

std::string refusalOfFile(std::string_view content) {
    const Shell shell;
    writeFile(shell.path("input"), content);
    return refusalOf(shell, "stowage plan input");
}

std::string repeated(std::string_view text, std::size_t count) {
    return QByteArray::fromStdString(std::string(text)).repeated(static_cast<qsizetype>(count)).toStdString();
}

std::string nestedLoops(int depth) {
    std::string ops = R"({"name": "inner"})";
    for (int level = 0; level < depth; ++level)
        ops = fmt::format(R"({{"name": "loop{}", "body": {{"ops": [{}]}}}})", level, ops);
    return fmt::format(R"({}"tensors": [], "ops": [{}]}})", documentStart, ops);
}

// Each subgraph but the last calls the next one `calls` times.
std::string nestedCalls(int depth, std::size_t calls) {
    std::vector<TfliteGraph> graphs(depth + 1);
    for (int level = 0; level < depth; ++level)
        graphs[level].ops.assign(calls, {.code = tfliteCode("CALL_ONCE"), .options = {103, {{0, level + 1}}}});
    return buildTflite(graphs);
}

std::string nestedBranches(int depth) {
    std::string graph;
    for (int level = 0; level < depth; ++level)
        graph = onnx::node("If", {"c"}, {"y"}, onnx::subgraph("then_branch", graph));
    return onnx::model(graph);
}

std::string tableWithPools(int pools) {
    std::string table = "name,size,first,last,pool\n";
    for (int pool = 0; pool < pools; ++pool) table += fmt::format("t{0},1,0,0,p{0}\n", pool);
    return table;
}

}  // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void tooManyTensors() {
        constexpr std::string_view message = "the limit is 10,000,000 tensors";
        // The names begin like a row of totals, and the last line has no end.
        VERIFY_CONTAINS(refusalOfFile("name,size,first,last" + repeated("\nto,1,0,0", maxTensors + 1)), message);
        VERIFY_CONTAINS(
            refusalOfFile(fmt::format(R"({}"tensors": [{}{{}}]}})", documentStart, repeated("{},", maxTensors))),
            message);
        VERIFY_CONTAINS(refusalOfFile(buildRepetitiveTflite(maxTensors + 1, 0)), message);
    }

    void tooManyOps() {
        constexpr std::string_view message = "10,000,000 ops";
        const std::string loop = fmt::format(R"({{"body": {{"ops": [{}{{}}]}}}})", repeated("{},", maxOps / 2));
        VERIFY_CONTAINS(refusalOfFile(fmt::format(R"({0}"ops": [{1}, {1}]}})", documentStart, loop)), message);
        VERIFY_CONTAINS(refusalOfFile(buildRepetitiveTflite(0, maxOps + 1)), message);
        VERIFY_CONTAINS(refusalOfFile(nestedCalls(60, 2)), message);
        const std::string emptyNode{'\n', '\0'};
        VERIFY_CONTAINS(refusalOfFile(onnx::model(repeated(emptyNode, maxOps + 1))), message);
    }

    // Each of 51 devices has the same list of a million events.
    void tooManyEvents() {
        using namespace std::string_literals;
        const std::string fetchEvent = "h\0"s;
        const std::string fetchList = "h\1"s;
        const std::string list = "]q\1(}q\0"s + repeated(fetchEvent, 999'999) + "e";
        const std::string start = "\x80\4}(\x8C\x08segments]\x8C\rdevice_traces](";
        VERIFY_CONTAINS(refusalOfFile(start + list + repeated(fetchList, 50) + "eu."),
                        "the limit is 50,000,000 events");
    }

    void tooManyPools() {
        const std::string refusal = refusalOfFile(tableWithPools(4097));
        VERIFY_CONTAINS(refusal, "line 4098");
        VERIFY_CONTAINS(refusal, "the limit is 4,096 pools");
    }

    void tooDeeplyNested() {
        VERIFY_CONTAINS(refusalOfFile(nestedLoops(65)), " 64 levels");
        VERIFY_CONTAINS(refusalOfFile(nestedCalls(65, 1)), " 64 levels");
        VERIFY_CONTAINS(refusalOfFile(nestedBranches(65)), " 64 levels");
        QCOMPARE(documentIn(nestedLoops(64)).ops.size(), 65U);
        QCOMPARE(documentIn(nestedCalls(64, 1)).ops.size(), 128U);
        const std::string brackets(100'000, '[');
        VERIFY_CONTAINS(refusalOfFile(fmt::format(R"({}"note": {})", documentStart, brackets)), " 264 levels");
        VERIFY_CONTAINS(refusalOfFile(R"({"traceEvents": )" + brackets), " 64 levels");
    }

    void sizesAndStepsThatAreTooLarge() {
        VERIFY_CONTAINS(refusalOfFile("name,size,first,last\na,4611686018427387903,0,0\nb,1,0,0\n"), "2^62");
        VERIFY_CONTAINS(refusalOfFile("name,size,first,last,offset\na,2,0,0,4611686018427387903\n"), "2^62");
        VERIFY_CONTAINS(refusalOfFile("name,size,first,last\na,1,0,4611686018427387905\n"), "2^62");
        const TfliteTensor huge{"huge", {INT32_MAX, INT32_MAX, INT32_MAX}};
        VERIFY_CONTAINS(refusalOfFile(buildTflite({{.tensors = {huge}, .inputs = {0}}})), "2^62");
    }

    // The files are sparse, so they take no room.
    void aFileBeyond8GiB() {
        const Shell shell;
        for (const char* start : {"name,size,first,last", "{", R"({"traceEvents": [)", "\x80\x04}", "\x1F\x8B"}) {
            writeFile(shell.path("large"), start);
            VERIFY_CONTAINS(refusalOf(shell, "truncate -s 8589934593 large; stowage plan large"),
                            "large: it is beyond the limit of 8 GiB");
        }
    }

    void aStreamBeyond8GiB() {
        VERIFY_CONTAINS(refusalOf(Shell(), "stowage plan - < /dev/zero"), "it is beyond the limit of 8 GiB");
    }

    // The parser keeps white space in memory until the next token, so it must not get far.
    void aGzippedTraceBeyond8GiB() {
        const Shell shell;
        shell.run(R"(head -c 16M /dev/zero | tr '\0' ' ' | gzip > part; echo '{"traceEvents": [' | gzip > large.gz
                     for part in {1..513}; do echo part; done | xargs cat >> large.gz)");
        VERIFY_CONTAINS(refusalOf(shell, "stowage plan large.gz"), "unpacked, it is beyond the limit of 8 GiB");
    }

    // The stream is too long to be kept in memory, and it ends in zeros, which are not written to the temporary file.
    void aLongStreamArrivesWhole() {
        const Shell shell;
        const Outcome direct = shell.run("stowage plan - --json < samples/tflite/classifier.tflite");
        const Outcome piped =
            shell.run("(cat samples/tflite/classifier.tflite; head -c 80M /dev/zero) | stowage plan - --json");
        QCOMPARE(piped.status, 0);
        QCOMPARE(piped.json()[u"tensors"], direct.json()[u"tensors"]);
    }

    void aFileThatOnlyExceedsTheMemoryIsRefusedAsThat() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer's cap does not make a mapping fail");
#endif
        VERIFY_CONTAINS(refusalOf(Shell(), "truncate -s 600M large; stowage plan large"),
                        "large: there is not enough memory");
    }
};

REGISTER_TEST(LimitsTest)
#include "limits_test.moc"
