// Uses the window at random, then undoes everything and expects the document and the script as they were opened.
// STOWAGE_MONKEY_SEEDS=FIRST:LAST runs other seeds, and QT_LOGGING_RULES=monkey.debug=true prints each action.
// A seed fixes the random choices, but not the moments at which background work ends.

#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "ui/allocator/allocator_tab.h"

#include <QApplication>
#include <QFileDialog>
#include <QLoggingCategory>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QThread>
#include <QWheelEvent>
#include <QWindow>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

Q_LOGGING_CATEGORY(actionLog, "monkey", QtInfoMsg)

constexpr std::array files{
    ":/samples/five_boxes.json", ":/samples/residual_block.json",      ":/samples/onnx/unet.onnx",
    ":/samples/loop.json",       ":/samples/buddy/textbook.json",      ":/samples/tflite/classifier.tflite",
    ":/samples/choice.json",     ":/samples/onnx/detector.onnx",       ":/samples/views_and_pools.json",
    ":/samples/fusion.json",     ":/samples/traces/fragmented.pickle",
};
constexpr std::array fileNames{"a.json", "b.json", "plan.csv", "figure.svg", "missing/c.json"};
constexpr std::array texts{"0",   "1", "3",   "17",    "-1",     "4 KiB",   "1e30",      "",           "99999999999",
                           "2:5", "[", "abc", "A 100", "free A", "batch+1", "[1,8,8,3]", "int8[1,100]"};
constexpr std::array keys{
    "Left",   "Right",  "Up",     "Down",   "Ctrl+Left", "Ctrl+Right", "Shift+Left", "Shift+Right", "Return", "Esc",
    "Tab",    "Del",    "F2",     "F3",     "Space",     "Home",       "End",        "G",           "P",      "D",
    "R",      "L",      "N",      "B",      "O",         "F",          ".",          ",",           "[",      "]",
    "=",      "-",      "Ctrl+A", "Ctrl+C", "Ctrl+V",    "Ctrl+X",     "Ctrl+D",     "Ctrl+T",      "Ctrl+P", "Ctrl+Z",
    "Ctrl+Y", "Ctrl+F", "Ctrl+S", "Ctrl+N", "Ctrl+1",    "Ctrl+1",     "Ctrl+2",     "Ctrl+3",      "Ctrl+4", "Ctrl+5",
};
constexpr std::array<Qt::KeyboardModifier, 6> modifiers{Qt::NoModifier,    Qt::NoModifier,      Qt::NoModifier,
                                                        Qt::ShiftModifier, Qt::ControlModifier, Qt::AltModifier};

// Remembers the content that undoing everything must bring back.
template <class Content>
class Baseline : public QObject {
public:
    Baseline(const EditSession& session, const Content& content) : m_opened(content), m_saved(content) {
        connect(&session, &EditSession::opened, this, [this, &content] { m_opened = m_saved = content; });
        connect(&session, &EditSession::saved, this, [this, &content] { m_saved = content; });
        // Discard goes back to what was saved, and starts a new history there.
        connect(&session, &EditSession::changed, this, [this, &session, &content] {
            if (session.history().count() == 0 && content == m_saved) m_opened = m_saved;
        });
    }

    const Content& content() const { return m_opened; }

private:
    Content m_opened;
    Content m_saved;
};

class Monkey {
public:
    Monkey(WindowDriver& user, unsigned seed) : m_user(user), m_random(seed) {
        // A menu button and some message boxes do not return until they are answered.
        m_unblocker.callOnTimeout([this] {
            if (QThread::currentThread()->loopLevel() > 0) answerWhatIsOpen();
        });
        m_unblocker.start(5);
    }

    void act() {
        using Action = void (Monkey::*)();
        static constexpr auto actions = std::to_array<std::pair<int, Action>>({
            {30, &Monkey::pressKey},
            {14, &Monkey::typeInField},
            {10, &Monkey::chooseMenuItem},
            {14, &Monkey::clickWidget},
            {16, &Monkey::dragBox},
            {3, &Monkey::turnWheel},
            {2, &Monkey::load},
            {2, &Monkey::cancelWork},
            {1, &Monkey::rewriteFile},
        });
        std::vector<Action> weighted;
        for (const auto& [weight, action] : actions) weighted.insert(weighted.end(), weight, action);
        if (!answerWhatIsOpen()) {
            focusWindow();
            (this->*pick(weighted))();
        }
        oneIn(3) ? m_user.settle() : QApplication::processEvents();
    }

    // Leaves the window idle, with nothing open and nothing being typed.
    void stop() {
        do {
            answerWhatIsOpen();
            m_user.settle();
        } while (isBlocked());
        focusWindow();
        press("Esc");
        m_user.settle();
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random() % std::max<qsizetype>(count, 1)); }
    bool oneIn(int count) { return below(count) == 0; }
    template <class List>
    List::value_type pick(const List& list) {
        return list[below(std::ssize(list))];
    }

    QWindow* handle() const { return m_user.window.windowHandle(); }
    QString somePath() { return m_user.folder.filePath(uiText(pick(fileNames))); }
    QPoint somePointIn(const QWidget& widget) {
        return widget.mapTo(&m_user.window, QPoint{below(widget.width()), below(widget.height())});
    }

    template <class Widget>
    QList<Widget*> usable() const {
        QList<Widget*> widgets = m_user.window.findChildren<Widget*>();
        widgets.removeIf([this](const QWidget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->window() != &m_user.window;
        });
        return widgets;
    }

    void focusWindow() {
        m_user.window.show();  // Quit may have closed it.
        m_user.window.activateWindow();
        QApplication::processEvents();
    }

    static bool isBlocked() { return QApplication::activeModalWidget() || QApplication::activePopupWidget(); }

    void press(const char* key) {
        qCDebug(actionLog) << "press" << key;
        const QKeyCombination combination = QKeySequence(uiText(key))[0];
        if (!isBlocked()) QTest::keyClick(handle(), combination.key(), combination.keyboardModifiers());
    }

    void pressKey() { press(pick(keys)); }

    // The text is often left without Enter, for the next action to meet.
    void typeInField() {
        const auto fields = usable<QLineEdit>();
        if (fields.isEmpty()) return;
        const QPointer field = pick(fields);
        const QString text = uiText(pick(texts));
        qCDebug(actionLog) << "type" << text << "in" << field->accessibleName();
        field->setFocus();
        if (!field || !field->hasFocus()) return;
        field->selectAll();
        press("Backspace");
        for (const QChar letter : text) {
            if (field && field->hasFocus()) QTest::keyClick(handle(), letter.toLatin1());
        }
        if (oneIn(2)) press("Return");
    }

    void chooseMenuItem() {
        QAction* action = pick(m_user.window.menuBar()->actions());
        while (action->menu() && action->isEnabled()) action = pick(action->menu()->actions());
        qCDebug(actionLog) << "choose" << action->text();
        if (action->isEnabled() && action->isVisible()) action->trigger();
    }

    void clickWidget() {
        auto widgets = usable<QWidget>();
        widgets.removeIf([](const QWidget* widget) { return widget->focusPolicy() == Qt::NoFocus; });
        const QWidget* widget = pick(widgets);
        const QPoint point = somePointIn(*widget);
        qCDebug(actionLog) << "click" << widget << widget->accessibleName() << point;
        if (!m_user.window.rect().contains(point)) return;
        const bool twice = oneIn(3);
        QTest::mouseClick(handle(), oneIn(10) ? Qt::RightButton : Qt::LeftButton, {}, point);
        if (twice && !isBlocked()) QTest::mouseDClick(handle(), Qt::LeftButton, {}, point);
    }

    // A key or a load may come in the middle of the drag.
    void dragBox() {
        const auto canvases = usable<Canvas>();
        if (canvases.isEmpty()) return;
        const Canvas& canvas = *pick(canvases);
        const auto modifier = pick(modifiers);
        QPoint point = somePointIn(canvas);
        if (const auto& scene = m_user.canvas().scene(); &canvas == &m_user.canvas() && scene && !oneIn(4)) {
            const auto& items = scene->problem().items;
            if (items.empty()) return;
            const auto item = static_cast<ItemId>(below(std::ssize(items)));
            const QPoint centre = toQRect(m_user.canvas().viewport().rectOf(scene->boxOf(item))).center().toPoint();
            if (canvas.rect().contains(centre)) point = canvas.mapTo(&m_user.window, centre);
        }
        qCDebug(actionLog) << "drag in" << canvas.accessibleName() << "from" << point << modifier;
        QTest::mousePress(handle(), Qt::LeftButton, modifier, point);
        for (int moves = below(4); moves > 0; --moves) {
            point = somePointIn(canvas);
            QTest::mouseMove(handle(), point);
            if (oneIn(8)) pressKey();
            if (oneIn(25)) load();
            if (oneIn(3)) m_user.settle();
        }
        QTest::mouseRelease(handle(), Qt::LeftButton, modifier, point);
    }

    void turnWheel() {
        QWidget* widget = pick(usable<QWidget>());
        qCDebug(actionLog) << "turn the wheel over" << widget;
        const QPointF centre = widget->rect().center();
        const QPoint turn(0, oneIn(2) ? 240 : -240);
        QWheelEvent event(centre, widget->mapToGlobal(centre), {}, turn, {}, pick(modifiers), Qt::NoScrollPhase, false);
        QApplication::sendEvent(widget, &event);
    }

    void load() {
        const QString path = oneIn(4) ? somePath() : uiText(pick(files));
        qCDebug(actionLog) << "load" << path;
        m_user.bench.loader.open(path);
    }

    void cancelWork() {
        Activity& activity = m_user.bench.currentActivity();
        qCDebug(actionLog) << "cancel" << activity.description();
        if (activity.isBusy() && activity.canCancel()) activity.cancel();
    }

    void rewriteFile() {
        const QString path = m_user.folder.filePath(u"a.json"_s);
        qCDebug(actionLog) << "rewrite" << path;
        writeFile(path, oneIn(3) ? "{" : contentOf(u":/samples/order.json"_s));
    }

    // Returns false if no popup or dialog is open. A file dialog gets only paths in the test's own folder.
    bool answerWhatIsOpen() {
        if (const QPointer popup = QApplication::activePopupWidget()) {
            qCDebug(actionLog) << "answer" << popup;
            const QPointer target = popup->focusWidget() ? popup->focusWidget() : popup.data();
            for (int moves = below(5); moves > 0; --moves) QTest::keyClick(target, Qt::Key_Down);
            if (!oneIn(4)) QTest::keyClick(target, Qt::Key_Return);
            if (popup) popup->close();
            return true;
        }
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
            QAbstractButton* button = pick(box->buttons());
            qCDebug(actionLog) << "answer" << box->windowTitle() << "with" << button->text();
            button->click();
        } else if (qobject_cast<QFileDialog*>(dialog) && !oneIn(3)) {
            auto* name = dialog->findChild<QLineEdit*>(u"fileNameEdit"_s);
            name->setText(somePath());
            qCDebug(actionLog) << "answer" << dialog->windowTitle() << "with" << name->text();
            QTest::keyClick(name, Qt::Key_Return);
        } else if (dialog) {
            qCDebug(actionLog) << "cancel" << dialog->windowTitle();
            dialog->reject();
        }
        return dialog != nullptr;
    }

    WindowDriver& m_user;
    std::mt19937 m_random;
    QTimer m_unblocker;
};

}  // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void undoBringsBackWhatWasOpened_data() {
        const QStringList range = qEnvironmentVariable("STOWAGE_MONKEY_SEEDS", u"1:3"_s).split(u':');
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = range.front().toUInt(); seed <= range.back().toUInt(); ++seed)
            QTest::addRow("seed %u", seed) << seed;
    }

    void undoBringsBackWhatWasOpened() {
        constexpr int rounds = 4;
        constexpr int actionsInRound = 30;
        QFETCH(const unsigned, seed);
        qInfo("starting");  // A crash leaves this line, which names the seed.
        WindowDriver user(uiText(files[seed % files.size()]));
        user.settings.setValue("files/folder", user.folder.path());
        Session& session = user.bench.session;
        ScriptSession& scripts = user.find<AllocatorTab>().session();
        const Baseline document(session, session.document());
        const Baseline script(scripts, scripts.script());

        Monkey monkey(user, seed);
        for (int round = 0; round < rounds; ++round) {
            for (int action = 0; action < actionsInRound; ++action) monkey.act();
            monkey.stop();
            QVERIFY(!session.isPreviewing());
            if (user.bench.planJob.sceneIsCurrent())
                QVERIFY(equalButForPlanner(user.scene().problem().document, user.document()));

            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): undo changes the original.
            const Document editedDocument = user.document();
            const Script editedScript = scripts.script();
            const int documentSteps = session.history().index();
            const int scriptSteps = scripts.history().index();
            qCDebug(actionLog) << "undo" << documentSteps << "and" << scriptSteps << "steps";
            session.history().setIndex(0);
            scripts.history().setIndex(0);
            QCOMPARE(savedText(user.document()), savedText(document.content()));
            QVERIFY(user.document() == document.content());
            QVERIFY(scripts.script() == script.content());

            session.history().setIndex(documentSteps);
            scripts.history().setIndex(scriptSteps);
            QVERIFY(user.document() == editedDocument);
            QVERIFY(scripts.script() == editedScript);
        }
    }
};

REGISTER_TEST(MonkeyTest)
#include "monkey_test.moc"
