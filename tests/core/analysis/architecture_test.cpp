#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace stowage::test;

namespace {

// The first column of the tables in docs/architecture.md.
QStringList foldersInOrder() {
    const QString page = QString::fromStdString(contentOf(sourcePath(u"docs/architecture.md"_s)));
    const QRegularExpression row(uR"(^\| `((?:core|ui)/\w+|app)` \|)"_s, QRegularExpression::MultilineOption);
    QStringList folders;
    for (const QRegularExpressionMatch& match : row.globalMatch(page)) folders << match.captured(1);
    return folders;
}

QString folderOf(const QString& path) {
    return path.startsWith(u"app/"_s) ? u"app"_s : path.section(u'/', 0, 1);
}

// Returns the includes that lead to a later folder, or to one that is not listed.
QStringList includesOutOfOrder(const QString& path, const QString& text, const QStringList& folders) {
    const QRegularExpression include(uR"re(^#include "((?:core|ui|app|tests)/.*)")re"_s,
                                     QRegularExpression::MultilineOption);
    const QStringList allowed = folders.first(folders.indexOf(folderOf(path)) + 1);
    QStringList found;
    for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
        if (!allowed.contains(folderOf(match.captured(1)))) found << path + u" includes "_s + match.captured(1);
    }
    return found;
}

}  // namespace

class ArchitectureTest : public QObject {
    Q_OBJECT

private slots:
    void anIncludeOfALaterFolderIsFound() {
        const QString text = u"#include \"core/base/text.h\"\n#include \"core/plan/ccv/flow.h\"\n"_s;
        QCOMPARE(includesOutOfOrder(u"core/model/edit.h"_s, text, foldersInOrder()),
                 {u"core/model/edit.h includes core/plan/ccv/flow.h"_s});
    }

    void eachFolderIncludesOnlyThoseListedBeforeIt() {
        const QStringList folders = foldersInOrder();
        const QDir root(sourcePath({}));
        QStringList faults;
        for (const QString& top : {u"core"_s, u"ui"_s, u"app"_s}) {
            QDirIterator files(root.filePath(top), {u"*.h"_s, u"*.cpp"_s}, QDir::Files, QDirIterator::Subdirectories);
            QVERIFY(files.hasNext());
            while (files.hasNext()) {
                const QString path = root.relativeFilePath(files.next());
                QVERIFY2(folders.contains(folderOf(path)), qPrintable(path + u": list its folder in the docs"_s));
                faults << includesOutOfOrder(path, QString::fromStdString(contentOf(files.filePath())), folders);
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u'\n')));
    }
};

REGISTER_TEST(ArchitectureTest)
#include "architecture_test.moc"
