#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"
#include "ui/compare/compare_tab.h"
#include "ui/panels/tensor_table.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QMessageBox>
#include <QPushButton>
#include <QStatusBar>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

constexpr auto fiveBoxes = ":/samples/five_boxes.json"_L1;
constexpr auto otherDocument = ":/samples/order.json"_L1;
constexpr auto textbook = ":/samples/buddy/textbook.json"_L1;

// Opens a copy of a sample, which may be saved over.
QString openCopy(WindowDriver& user, const QString& sample) {
    return user.openText(QFileInfo(sample).fileName(), contentOf(sample));
}

ScriptSession& scriptsOf(const WindowDriver& user) {
    return user.find<AllocatorTab>().session();
}

void save(WindowDriver& user) {
    user.key(Qt::Key_S, Qt::ControlModifier);
}

// The window learns how the save has ended only once the event loop turns, or something waits for it.
void beginSaving(WindowDriver& user) {
    QTest::keyClick(user.window.focusWidget(), Qt::Key_S, Qt::ControlModifier);
}

void addTensor(WindowDriver& user) {
    user.key(Qt::Key_T, Qt::ControlModifier);
}

void answerWith(WindowDriver& user, const QString& text) {
    const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (!box) throw std::runtime_error("no question is open");
    for (QAbstractButton* button : box->buttons()) {
        if (button->text().remove(u'&') != text) continue;
        user.answerQuestion(box->standardButton(button));
        return;
    }
    throw std::runtime_error("no answer " + text.toStdString());
}

void clickButton(WindowDriver& user, const QString& text) {
    QTest::mouseClick(&user.button(text), Qt::LeftButton);
    user.settle();
}

QFileInfoList backupsIn(const QTemporaryDir& folder) {
    return QDir(folder.filePath(u"recovery"_s)).entryInfoList({u"*.json"_s});
}

// A second window with the same settings, as the next run of the program would have.
struct OtherWindow {
    explicit OtherWindow(WindowDriver& first) : bench(first.settings) { window.show(); }

    QString notice() const { return window.findChild<NoticeBar*>()->text(); }
    void restore() {
        for (QToolButton* button : window.findChildren<QToolButton*>()) {
            if (button->text() == u"Restore") QTest::mouseClick(button, Qt::LeftButton);
        }
    }

    Workbench bench;
    MainWindow window{bench};
};

// Leaves a backup of the file, less one tensor, as a crash would.
void crashWhileEditing(WindowDriver& user, const QString& path) {
    OtherWindow crashing(user);
    Session& session = crashing.bench.session;
    session.open(must(loadFile(path, {})));
    must(session.perform({}, removalOf(session.document(), {TensorId{0}})));
    QTRY_COMPARE(backupsIn(user.folder).size(), 1);
}

void chooseLeft(WindowDriver& user, const QString& text) {
    auto& choice = user.find<QComboBox>(u"Left"_s);
    choice.showPopup();
    const QModelIndex row = choice.model()->index(choice.findText(text), 0);
    choice.view()->setCurrentIndex(row);
    QTest::keyClick(choice.view(), Qt::Key_Return);
}

}  // namespace

class LostWorkTest : public QObject {
    Q_OBJECT

private slots:
    void noFieldActsOnADocumentThatIsGone() {
        WindowDriver user(fiveBoxes);
        user.key(Qt::Key_G);
        user.type(u"3"_s);
        user.key(Qt::Key_N, Qt::ControlModifier);
        QCOMPARE(user.document().name, "untitled");

        for (const QString& field : {u"Step"_s, u"Size"_s, u"Capacity"_s}) {
            user.open(fiveBoxes);
            user.click("A");
            user.typeInto(field, u"2"_s);
            user.bench.session.open(must(loadFile(otherDocument, {})));  // A lesson's page opens a file like this.
            user.settle();
            user.canvas().setFocus();
            QCOMPARE(user.bench.session.history().count(), 0);
        }
    }

    void savingTakesWhatIsBeingTyped() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        user.click("A");
        user.typeInto(u"Size"_s, u"77"_s);
        save(user);
        QCOMPARE(tensorNamed(documentIn(contentOf(path)), "A").size, 77);

        user.find<TensorTable>().setFocus();
        user.key(Qt::Key_Return);
        user.type(u"renamed"_s);
        save(user);
        QCOMPARE(tensorNamed(documentIn(contentOf(path)), "renamed").size, 77);
        QVERIFY(!user.window.isWindowModified());
    }

    void savingAScriptTakesWhatIsBeingTyped() {
        WindowDriver user;
        const QString path = openCopy(user, textbook);
        user.typeInto(u"New request"_s, u"Typed 1"_s);
        save(user);
        VERIFY_CONTAINS(contentOf(path), "Typed");

        user.find<QTableView>(u"Requests"_s).setFocus();
        user.key(Qt::Key_Return);
        user.type(u"Retyped 1"_s);
        save(user);
        VERIFY_CONTAINS(contentOf(path), "Retyped");
    }

    void exportingAndClosingTakeWhatIsBeingTyped() {
        WindowDriver user(fiveBoxes);
        const QString path = user.folder.filePath(u"plan.json"_s);
        user.click("A");
        user.typeInto(u"Size"_s, u"77"_s);
        user.chooseMenuItem(u"Export Plan as JSON, CSV, C Header or Model…"_s);
        user.answerFileDialog(path);
        QTRY_VERIFY(QFile::exists(path));
        QCOMPARE(tensorNamed(documentIn(contentOf(path)), "A").size, 77);

        user.key(Qt::Key_Z, Qt::ControlModifier);
        user.typeInto(u"Size"_s, u"78"_s);
        QVERIFY(!user.window.close());
        user.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(tensorNamed(user.document(), "A").size, 78);
    }

    void invalidTypingStopsSavingExportingAndClosing() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        user.click("A");
        user.typeInto(u"Size"_s, u"large"_s);
        user.chooseMenuItem(u"Export Figure as SVG, PNG or PDF…"_s);
        VERIFY_CONTAINS(user.notice(), "Nothing was exported, since the field 'Size'");
        QVERIFY(!user.window.close());
        VERIFY_CONTAINS(user.notice(), "The window stays open");
        save(user);
        VERIFY_CONTAINS(user.notice(), "Nothing was saved");
        QCOMPARE(contentOf(path), contentOf(fiveBoxes));
        QCOMPARE(user.find<QLineEdit>(u"Size"_s).text(), u"large"_s);

        user.key(Qt::Key_Escape);
        save(user);
        QCOMPARE(user.notice(), "");
    }

    void savingNoticesAnotherProgramsChange() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        const auto editBothAndSave = [&](const std::string& theirs) {
            addTensor(user);
            writeFile(user.bench.session.path(), theirs);
            save(user);
        };
        const std::string theirs = contentOf(otherDocument);
        editBothAndSave(theirs);
        user.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(contentOf(path), theirs);
        save(user);
        answerWith(user, u"Overwrite"_s);
        QCOMPARE(documentIn(contentOf(path)).tensors.size(), 6U);

        editBothAndSave("{");
        answerWith(user, u"Reload"_s);
        VERIFY_CONTAINS(user.notice(), "five_boxes.json");
        QCOMPARE(user.document().tensors.size(), 7U);
        save(user);
        answerWith(user, u"Save Elsewhere…"_s);
        user.answerFileDialog(user.folder.filePath(u"mine.json"_s));
        QCOMPARE(contentOf(path), "{");
        QCOMPARE(documentIn(contentOf(user.folder.filePath(u"mine.json"_s))).tensors.size(), 7U);

        editBothAndSave(theirs);
        answerWith(user, u"Reload"_s);
        QCOMPARE(savedText(user.document()), savedText(documentIn(theirs)));
        QVERIFY(!user.window.isWindowModified());
    }

    void savingAScriptNoticesAnotherProgramsChange() {
        WindowDriver user;
        const QString path = openCopy(user, textbook);
        const QString theirs = u":/samples/buddy/cascade.json"_s;
        writeFile(path, contentOf(theirs));
        save(user);
        answerWith(user, u"Reload"_s);
        QVERIFY(scriptsOf(user).script() == std::get<LoadedScript>(must(loadFile(theirs, {})).content).script);
    }

    void anEditDuringASaveStaysUnsavedAndBackedUp() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        addTensor(user);
        beginSaving(user);
        QVERIFY(user.window.isWindowModified());
        QCOMPARE(user.window.statusBar()->currentMessage(), u""_s);
        must(user.bench.editor.addTensor());
        user.settle();
        QCOMPARE(documentIn(contentOf(path)).tensors.size(), 6U);
        QVERIFY(user.window.isWindowModified());
        QTRY_COMPARE(backupsIn(user.folder).size(), 1);
        user.key(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.window.isWindowModified());
    }

    void anEditDuringTheSaveOfAScriptStaysUnsaved() {
        WindowDriver user;
        const QString path = openCopy(user, textbook);
        beginSaving(user);
        must(scriptsOf(user).append(u"Late 1"_s));
        user.settle();
        QVERIFY(contentOf(path).find("Late") == std::string::npos);
        QVERIFY(user.window.isWindowModified());
    }

    void closingAndOpeningWaitForASave() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        addTensor(user);
        beginSaving(user);
        user.bench.session.open(must(loadFile(otherDocument, {})));
        QCOMPARE(documentIn(contentOf(path)).tensors.size(), 6U);
        user.settle();
        QCOMPARE(user.bench.session.path(), otherDocument);

        user.open(path);
        addTensor(user);
        beginSaving(user);
        QVERIFY(user.window.close());
        QCOMPARE(documentIn(contentOf(path)).tensors.size(), 7U);
    }

    void aSaveThatFailsKeepsTheWindowOpen() {
        WindowDriver user;
        QVERIFY(QDir(user.folder.path()).mkdir(u"gone"_s));
        user.openText(u"gone/mine.json"_s, contentOf(fiveBoxes));
        addTensor(user);
        QVERIFY(QDir(user.folder.filePath(u"gone"_s)).removeRecursively());
        beginSaving(user);
        QVERIFY(!user.window.close());
        VERIFY_CONTAINS(user.notice(), "mine.json");
        QVERIFY(user.window.isWindowModified());
    }

    void reopeningAFileKeepsWhatWasJustSavedToIt() {
        WindowDriver user;
        const QString path = openCopy(user, fiveBoxes);
        addTensor(user);
        user.open(path);
        user.answerQuestion(QMessageBox::Save);
        QCOMPARE(user.document().tensors.size(), 6U);
    }

    void aFileWaitsUntilADialogHasActed() {
        WindowDriver user(fiveBoxes);
        const QString path = user.folder.filePath(u"saved.json"_s);
        for (const QString& command : {u"Save As…"_s, u"Export Plan as JSON, CSV, C Header or Model…"_s}) {
            user.open(fiveBoxes);
            QFile::remove(path);
            user.chooseMenuItem(command);
            user.open(otherDocument);
            user.answerFileDialog(path);
            QTRY_VERIFY(QFile::exists(path));
            QCOMPARE(documentIn(contentOf(path)).tensors.size(), 5U);
            QCOMPARE(user.bench.session.path(), otherDocument);
        }
    }

    void aQuestionCancelsADrag() {
        WindowDriver user(fiveBoxes);
        addTensor(user);
        const Document before = user.document();
        user.pressAndMove(user.rectOf("A").center(), user.rectOf("A").center() + QPointF(200, 0));
        QVERIFY(user.bench.session.isPreviewing());
        user.open(otherDocument);
        user.answerQuestion(QMessageBox::Cancel);
        QVERIFY(user.document() == before);
        QTest::mouseRelease(&user.canvas(), Qt::LeftButton);
    }

    void whatIsDiscardedIsGoneFromEverySessionAndTheBackup() {
        WindowDriver user(fiveBoxes);
        addTensor(user);
        user.open(textbook);
        const Script opened = scriptsOf(user).script();
        user.typeInto(u"New request"_s, u"Typed 1"_s);
        user.key(Qt::Key_Return);
        QTRY_COMPARE(backupsIn(user.folder).size(), 2);

        const QString lesson = u":/lessons/1-lifetimes.json"_s;
        user.open(lesson);
        user.answerQuestion(QMessageBox::Discard);
        user.answerQuestion(QMessageBox::Cancel);
        QCOMPARE(user.document().tensors.size(), 6U);
        QCOMPARE(backupsIn(user.folder).size(), 2);

        user.open(lesson);
        user.answerQuestion(QMessageBox::Discard);
        user.answerQuestion(QMessageBox::Discard);
        QVERIFY(scriptsOf(user).script() == opened);
        QVERIFY(!user.window.isWindowModified());
        QCOMPARE(backupsIn(user.folder).size(), 0);
    }

    void aBackupOutlivesItsRestoring() {
        WindowDriver user;
        crashWhileEditing(user, fiveBoxes);
        const QFileInfoList backups = backupsIn(user.folder);
        for (int crash = 0; crash < 2; ++crash) {
            OtherWindow next(user);
            QCOMPARE(OtherWindow(user).notice(), u""_s);  // It could discard the copy that the first is to restore.
            next.restore();
            QCOMPARE(next.bench.session.document().tensors.size(), 4U);
            QCOMPARE(next.notice(), u""_s);
            QCOMPARE(backupsIn(user.folder), backups);
        }
    }

    void restoredWorkKnowsThatItsFileHasChanged() {
        WindowDriver user;
        const QString path = user.folder.filePath(u"mine.json"_s);
        writeFile(path, contentOf(fiveBoxes));
        crashWhileEditing(user, path);
        OtherWindow next(user);
        next.restore();
        QVERIFY(!next.bench.session.fileHasChanged());
        writeFile(path, contentOf(otherDocument));
        QVERIFY(next.bench.session.fileHasChanged());
    }

    void aTruncatedModelKeepsWorkingAndCanBeReloaded() {
        WindowDriver user;
        const QString path = user.folder.filePath(u"model.onnx"_s);
        const std::string model = contentOf(u":/samples/onnx/unet.onnx"_s);
        writeFile(path, model);
        user.bench.loader.open(path, {.dims = {{"batch", "1"}, {"height", "16"}, {"width", "16"}}});
        user.settle();
        const Bytes peak = user.scene().problem().live.peak;
        writeFile(path, "");
        user.typeInto(u"batch"_s, u"2"_s);
        user.key(Qt::Key_Return);
        QCOMPARE(user.scene().problem().live.peak, 2 * peak);
        user.key(Qt::Key_Z, Qt::ControlModifier);

        QTRY_VERIFY(user.notice().starts_with("Another program has changed “model.onnx”"));
        clickButton(user, u"Reload"_s);
        VERIFY_CONTAINS(user.notice(), "model.onnx: ");
        writeFile(path, model);
        clickButton(user, u"Reload"_s);
        QCOMPARE(user.notice(), "");
        QCOMPARE(user.scene().problem().live.peak, peak);
    }

    void aComparisonSurvivesAChangeOfPlanners() {
        WindowDriver user;
        user.openText(u"placed.csv"_s, "name,size,first,last,offset\na,64,0,1,0\nb,64,1,2,64\n");
        const auto& tab = user.find<CompareTab>();
        const auto& choice = user.find<QComboBox>(u"Left"_s);
        user.key(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(tab.isReady());
        chooseLeft(user, u"An earlier file…"_s);
        user.answerFileDialog(sourcePath(u"samples/five_boxes.json"_s));
        QTRY_VERIFY(choice.currentText().endsWith(u"(before)"_s));

        const std::size_t planners = user.bench.planJob.summaries().size();
        user.bench.session.choosePlanner("auto");
        user.chooseMenuItem(u"Select All"_s);
        user.chooseMenuItem(u"Delete"_s);
        QVERIFY(user.bench.planJob.summaries().size() != planners);
        QTRY_VERIFY(tab.isReady());
        QVERIFY(choice.currentText().endsWith(u"(before)"_s));
    }

    void aLateFileIsNotComparedWithTheNextDocument() {
        WindowDriver user(fiveBoxes);
        const auto& tab = user.find<CompareTab>();
        const auto& choice = user.find<QComboBox>(u"Left"_s);
        user.key(Qt::Key_2, Qt::ControlModifier);
        QTRY_VERIFY(tab.isReady());
        chooseLeft(user, u"An earlier file…"_s);
        user.open(otherDocument);
        user.answerFileDialog(sourcePath(u"samples/unet.json"_s));
        QCOMPARE(user.bench.session.path(), otherDocument);
        QTRY_VERIFY(tab.isReady());
        QCOMPARE(choice.findText(u"(before)"_s, Qt::MatchEndsWith), -1);
    }

    void aModelsInputTakesANewShape() {
        WindowDriver user(u":/samples/tflite/classifier.tflite"_s);
        const Document opened = user.document();
        const Tensor& input = opened.tensors[opened.ops[OpId{0}].inputs.front()];
        const Bytes peak = user.scene().problem().live.peak;
        user.click(input.name);
        user.typeInto(u"Given size"_s, u"[1, 10, 10, 3]"_s);
        user.key(Qt::Key_Return);
        QVERIFY(tensorNamed(user.document(), input.name).details->shape == TensorShape({1, 10, 10, 3}));
        QVERIFY(user.scene().problem().live.peak < peak / 2);
        user.typeInto(u"Given size"_s, {});
        user.key(Qt::Key_Return);
        QCOMPARE(savedText(user.document()), savedText(opened));
    }
};

REGISTER_TEST(LostWorkTest)
#include "lost_work_test.moc"
