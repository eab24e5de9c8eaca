#pragma once

#include "tests/support/fixtures.h"
#include "ui/look/strings.h"
#include "ui/plan/plan_tab.h"
#include "ui/window/main_window.h"

#include <QSettings>
#include <QTemporaryDir>
#include <QToolButton>

namespace stowage::test {

// While this exists, the few warnings that the offscreen platform always gives are dropped. CTest fails on any other.
class OffscreenWarningFilter {
public:
    OffscreenWarningFilter();
    ~OffscreenWarningFilter();
    Q_DISABLE_COPY_MOVE(OffscreenWarningFilter)
};

// The real window, with settings and files of its own, and the means to use it as a person would.
class WindowDriver {
public:
    explicit WindowDriver(const QString& path = u":/samples/unet.json"_s);

    OffscreenWarningFilter warningFilter;
    QTemporaryDir folder;
    QSettings settings{folder.filePath(u"settings.ini"_s), QSettings::IniFormat};
    ui::Workbench bench{settings};
    ui::MainWindow window{bench};

    // Waits until nothing is loading or planning.
    void settle();
    // Brings What would help into view, and waits until it is complete.
    void awaitAdvice() const;
    void open(const QString& path);
    QString openText(const QString& name, std::string_view content);

    const Document& document() const { return bench.session.document(); }
    const ui::Scene& scene() const { return *bench.planJob.scene(); }
    ui::PlanCanvas& canvas() const { return window.findChild<ui::PlanTab*>()->canvas(); }
    std::string notice() const;
    std::string summary() const;
    std::string selectedNames() const;

    // Also clicks on whatever unfolds the panel that the widget is in.
    template <class Widget>
    Widget& find(const QString& accessibleName = {}) const {
        auto& widget = peek<Widget>(accessibleName);
        unfoldPanelOf(widget);
        return widget;
    }
    void unfoldPanelOf(const QWidget& widget) const;

    template <class Widget>
    Widget& peek(const QString& accessibleName = {}) const {
        for (Widget* widget : window.findChildren<Widget*>()) {
            if (accessibleName.isEmpty() || widget->accessibleName() == accessibleName) return *widget;
        }
        throw std::runtime_error("no widget " + accessibleName.toStdString());
    }

    QToolButton& button(const QString& text) const;

    QRectF rectOf(std::string_view tensor) const;
    void click(std::string_view tensor, Qt::KeyboardModifiers modifiers = {});
    void pressAndMove(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {});
    void drag(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {});
    // Drags a block to an offset in the Place tab.
    void placeByHand(BlockId block, Bytes offset);
    void wheel(QPointF position, int notches, Qt::KeyboardModifiers modifiers = {}) const;

    // To the widget that has the focus.
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);

    // Selects all of a field and types over it, without Enter.
    void typeInto(const QString& field, const QString& text);
    // Does the same, and then presses Enter.
    void enter(const QString& field, const QString& text);
    // Opens a combo box, and chooses an entry with the keyboard.
    void pick(const QString& box, const QString& entry);
    static std::string refusal();
    void answerQuestion(int standardButton);
    void chooseMenuItem(const QString& text);
    void answerFileDialog(const QString& path);
};

}  // namespace stowage::test
