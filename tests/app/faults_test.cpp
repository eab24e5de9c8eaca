#include "tests/support/shell.h"

#include <QDir>

using namespace stowage;
using namespace stowage::test;

namespace {

// AddressSanitizer needs all the address space, and has a cap of its own.
#ifdef __SANITIZE_ADDRESS__
constexpr std::string_view memoryCap = "export ASAN_OPTIONS=hard_rss_limit_mb=700; ";
#else
constexpr std::string_view memoryCap = "ulimit -v 700000; ";
#endif

std::string documentWith(std::string_view members) {
    return fmt::format(R"({{"format": "stowage", "version": 1, {}}})", members);
}

std::string nestedLoops(int depth) {
    std::string ops = R"({"name": "inner"})";
    for (int level = 0; level < depth; ++level)
        ops = fmt::format(R"({{"name": "loop{}", "body": {{"ops": [{}]}}}})", level, ops);
    return documentWith(fmt::format(R"("tensors": [], "ops": [{}])", ops));
}

bool leftNothingBehind(const Shell& shell) {
    return contentOf(shell.path("kept.json")) == "precious" &&
           QDir(shell.path(".")).entryList({u".stowage*"_s}, QDir::Files | QDir::Hidden).isEmpty();
}

}  // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void limitsAreRefusedUnderAMemoryCap() {
        const Shell shell;
        const auto refusalOf = [&](const std::string& content) {
            const Outcome outcome =
                shell.run(std::string(memoryCap) + "stowage plan - -o kept.json", QByteArray::fromStdString(content));
            return outcome.status == 2 ? outcome.err : "(not refused)";
        };
        VERIFY_CONTAINS(refusalOf(nestedLoops(65)), "64 levels");
        VERIFY_CONTAINS(refusalOf(documentWith(R"("note": )" + std::string(100'000, '['))), "64 levels");
        VERIFY_CONTAINS(refusalOf("name,size,first,last\na,4611686018427387903,0,0\nb,1,0,0\n"), "2^62");
        VERIFY_CONTAINS(refusalOf("name,size,first,last\na,1,0,4611686018427387905\n"), "2^62");
        VERIFY_CONTAINS(shell.run("truncate -s 9G large.csv; stowage plan large.csv").err, "8 GiB");
        QVERIFY(leftNothingBehind(shell));
    }

    void tooManyRowsAreRefusedBeforeAnyIsKept() {
        const Shell shell;
        shell.run("(echo name,size,first,last; yes a,1,0,0 | head -n 10000002) > many.csv");
        VERIFY_CONTAINS(shell.run(std::string(memoryCap) + "stowage plan many.csv").err,
                        "the limit is 10,000,000 tensors");
        shell.run(
            R"((echo '{"format": "stowage", "version": 1, "tensors": ['; yes {}, | head -n 10000001; echo {}]}) > many.json)");
        VERIFY_CONTAINS(shell.run(std::string(memoryCap) + "stowage plan many.json").err, "the limit is 10,000,000");
    }

    void aFullDiskLosesNothing() {
        const Shell shell;
        const Outcome outcome = shell.run("trap '' XFSZ; ulimit -f 1; stowage plan samples/unet.json -o kept.json");
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, "kept.json: cannot write it");
        QVERIFY(leftNothingBehind(shell));
        QCOMPARE(shell.run("stowage plan in.csv --json > /dev/full").status, 2);
    }

    // Past its limit on the size of files, a program is killed in the middle of a write.
    void aKillDuringASaveLosesNothing() {
        const Shell shell;
        QVERIFY(shell.run("ulimit -c 0 -f 1; stowage convert samples/unet.json -o kept.json; exit $?").status > 128);
        QCOMPARE(contentOf(shell.path("kept.json")), "precious");
    }

    void aFolderThatTakesNoFileIsNamed() {
        const Outcome outcome = Shell().run("stowage plan in.csv -o /proc/plan.json");
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, "/proc/plan.json: cannot write it");
    }

    void pathsMayHaveSpacesAndAccents() {
        const Shell shell;
        shell.run("mkdir 'mes modèles' && cp in.csv 'mes modèles/réseau 1.csv'");
        QCOMPARE(shell.run("stowage plan 'mes modèles/réseau 1.csv' -o 'mes modèles/été.json' --json")
                     .json()[u"name"]
                     .toString(),
                 u"réseau 1"_s);
        QCOMPARE(shell
                     .run("LC_ALL=C stowage-gui 'mes modèles/été.json' --figure 'mes modèles/été.svg' && test -s 'mes "
                          "modèles/été.svg'")
                     .status,
                 0);
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
