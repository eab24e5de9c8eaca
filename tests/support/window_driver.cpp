#include "tests/support/window_driver.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/exercise/place_tab.h"
#include "ui/explain/advice_panel.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/option_controls.h"
#include "ui/panels/tables_panel.h"
#include "ui/window/side_panel.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>
#include <QToolTip>
#include <QWheelEvent>

#include <fmt/ranges.h>

namespace stowage::test {
namespace {

// The offscreen platform has no window manager, and says so whenever a window or a popup is shown.
bool isOffscreenWarning(const QString& message) {
    return message == u"This plugin does not support propagateSizeHints()" ||
           message == u"This plugin does not support raise()" ||
           message == u"This plugin does not support grabbing the keyboard";
}

QtMessageHandler qtTestHandler = nullptr;
int activeFilters = 0;

void passOnUnlessOffscreenWarning(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (!isOffscreenWarning(message)) qtTestHandler(type, context, message);
}

}  // namespace

OffscreenWarningFilter::OffscreenWarningFilter() {
    if (activeFilters++ == 0) qtTestHandler = qInstallMessageHandler(passOnUnlessOffscreenWarning);
}

OffscreenWarningFilter::~OffscreenWarningFilter() {
    if (--activeFilters == 0) qInstallMessageHandler(qtTestHandler);
}

WindowDriver::WindowDriver(const QString& path) {
    bench.appearance.setMotion(false);
    bench.planJob.setContext(briefly());
    window.resize(1280, 800);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) throw std::runtime_error("the window did not become active");
    open(path);
}

void WindowDriver::settle() {
    if (!QTest::qWaitFor([this] { return !bench.isBusy(); }, 120'000))
        throw std::runtime_error("the window stayed busy");
    for (int pass = 0; pass < 4; ++pass) {
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    if (bench.isBusy()) settle();  // A file that was waiting for a dialog has opened.
}

void WindowDriver::open(const QString& path) {
    bench.loader.open(path);
    settle();
}

QString WindowDriver::openText(const QString& name, std::string_view content) {
    const QString path = folder.filePath(name);
    writeFile(path, content);
    open(path);
    return path;
}

QToolButton& WindowDriver::button(const QString& text) const {
    QList<QToolButton*> candidates = window.findChildren<QToolButton*>();
    std::ranges::stable_partition(candidates, &QWidget::isVisible);
    for (QToolButton* candidate : std::as_const(candidates)) {
        if (candidate->text() == text) return *candidate;
    }
    throw std::runtime_error("no button " + text.toStdString());
}

void WindowDriver::unfoldPanelOf(const QWidget& widget) const {
    const auto isIn = [&](const QWidget* panel) { return panel == &widget || panel->isAncestorOf(&widget); };
    const auto switchOn = [](QToolButton& toggle) {
        if (!toggle.isChecked()) QTest::mouseClick(&toggle, Qt::LeftButton);
    };
    if (widget.isVisible()) return;
    if (isIn(&peek<ui::TablesPanel>())) switchOn(button(u"Table"_s));
    if (isIn(&peek<QWidget>(u"Summary"_s))) switchOn(button(u"Numbers"_s));
    if (isIn(peek<ui::OptionControls>().rareOptions())) switchOn(peek<QToolButton>(u"Options"_s));
    if (const auto& details = peek<ui::SidePanel>(); isIn(&details)) {
        switchOn(button(u"Details"_s));
        QApplication::processEvents();
        const auto* pages = details.findChild<QStackedWidget*>();
        auto& titles = peek<QTabBar>(u"Details"_s);
        for (int page = 0; page < pages->count(); ++page) {
            if (isIn(pages->widget(page)) && titles.isTabVisible(page))
                QTest::mouseClick(&titles, Qt::LeftButton, {}, titles.tabRect(page).center());
        }
    }
    for (int pass = 0; pass < 4; ++pass) QApplication::processEvents();
}

std::string WindowDriver::notice() const {
    return find<ui::NoticeBar>().text().toStdString();
}

std::string WindowDriver::summary() const {
    return peek<QWidget>(u"Summary"_s).accessibleDescription().toStdString();
}

std::string WindowDriver::selectedNames() const {
    std::vector<std::string> names;
    for (const ItemId item : bench.selection.itemsIn(scene().problem()))
        names.push_back(nameOf(scene().problem(), item));
    return fmt::to_string(fmt::join(names, " "));
}

QRectF WindowDriver::rectOf(std::string_view tensor) const {
    return ui::toQRect(canvas().viewport().rectOf(scene().boxOf(itemNamed(scene().problem(), tensor))));
}

void WindowDriver::click(std::string_view tensor, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, rectOf(tensor).center().toPoint());
    settle();
}

void WindowDriver::pressAndMove(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
    constexpr int moves = 4;
    QTest::mousePress(&canvas(), Qt::LeftButton, modifiers, from.toPoint());
    for (int move = 1; move <= moves; ++move) {
        QTest::mouseMove(&canvas(), (from + (to - from) * move / moves).toPoint());
        settle();
    }
}

void WindowDriver::drag(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
    pressAndMove(from, to, modifiers);
    QTest::mouseRelease(&canvas(), Qt::LeftButton, modifiers, to.toPoint());
    settle();
}

void WindowDriver::placeByHand(BlockId block, Bytes offset) {
    auto& tab = peek<ui::PlaceTab>();
    ui::Placing wanted = tab.placing();
    QTest::mousePress(&tab, Qt::LeftButton, {}, wanted.rectOf(block).center().toPoint());
    wanted.move(block, offset);
    QTest::mouseMove(&tab, wanted.rectOf(block).center().toPoint());
    QTest::mouseRelease(&tab, Qt::LeftButton, {}, wanted.rectOf(block).center().toPoint());
    settle();
}

void WindowDriver::wheel(QPointF position, int notches, Qt::KeyboardModifiers modifiers) const {
    QWheelEvent event(position, canvas().mapToGlobal(position), {}, {0, 120 * notches}, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&canvas(), &event);
}

void WindowDriver::key(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(window.focusWidget(), key, modifiers);
    settle();
}

void WindowDriver::type(const QString& text) {
    QTest::keyClicks(window.focusWidget(), text);
    settle();
}

void WindowDriver::typeInto(const QString& field, const QString& text) {
    auto& edit = find<QLineEdit>(field);
    edit.setFocus();
    edit.selectAll();
    QTest::keyClick(&edit, Qt::Key_Backspace);
    type(text);
}

void WindowDriver::awaitAdvice() const {
    constexpr int patience = 120'000;
    find<ui::AdvicePanel>();
    if (!QTest::qWaitFor([&] { return bench.adviceJob.state() == ui::AdviceJob::State::Done; }, patience))
        throw std::runtime_error("the advice did not come");
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void WindowDriver::enter(const QString& field, const QString& text) {
    typeInto(field, text);
    key(Qt::Key_Return);
}

void WindowDriver::pick(const QString& box, const QString& entry) {
    auto& combo = find<QComboBox>(box);
    const int row = combo.findText(entry);
    if (row < 0) throw std::runtime_error("no entry " + entry.toStdString());
    combo.showPopup();
    QTest::keyClick(combo.view(), Qt::Key_Home);
    for (int passed = 0; passed < row; ++passed) QTest::keyClick(combo.view(), Qt::Key_Down);
    QTest::keyClick(combo.view(), Qt::Key_Return);
    window.activateWindow();
    settle();
}

std::string WindowDriver::refusal() {
    return QToolTip::text().toStdString();
}

void WindowDriver::answerQuestion(int standardButton) {
    auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (!box) throw std::runtime_error("no question is open");
    QTest::mouseClick(box->button(static_cast<QMessageBox::StandardButton>(standardButton)), Qt::LeftButton);
    QApplication::processEvents();
    if (!QApplication::activeModalWidget()) window.activateWindow();
    settle();
}

void WindowDriver::chooseMenuItem(const QString& text) {
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->text().remove(u'&') != text || !action->isEnabled()) continue;
        action->trigger();
        settle();
        return;
    }
    throw std::runtime_error("no enabled menu item " + text.toStdString());
}

void WindowDriver::answerFileDialog(const QString& path) {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (!dialog) throw std::runtime_error("no file dialog is open");
    auto* name = dialog->findChild<QLineEdit*>(u"fileNameEdit"_s);
    name->setText(path);
    QTimer agreeToReplace;
    QObject::connect(&agreeToReplace, &QTimer::timeout, [] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            box->button(QMessageBox::Yes)->click();
    });
    agreeToReplace.start(10);
    QTest::keyClick(name, Qt::Key_Return);
    window.activateWindow();
    settle();
}

}  // namespace stowage::test
