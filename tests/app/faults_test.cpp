#include "tests/support/registry.h"
#include "tests/support/shell.h"

#include <QDir>

using namespace stowage;
using namespace stowage::test;

namespace {

bool leftNothingBehind(const Shell& shell) {
    return contentOf(shell.path("kept.json")) == "precious" &&
           QDir(shell.path(".")).entryList({u".stowage*"_s}, QDir::Files | QDir::Hidden).isEmpty();
}

}  // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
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

REGISTER_TEST(FaultsTest)
#include "faults_test.moc"
