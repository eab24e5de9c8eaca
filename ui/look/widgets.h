#pragma once

#include "ui/look/strings.h"

#include <QLabel>

#include <functional>

class QAction;
class QComboBox;
class QMenu;
class QTabBar;
class QToolButton;

// Small parts that the panels are built from. A `kind` selects a rule in resources/themes/widgets.qss.
namespace stowage::ui {

// The space between cards.
inline constexpr int gutter = 8;

void setKind(QWidget* widget, const QString& kind);

// Both labels show their text as it is, never as markup.
QLabel* makeLabel(const QString& text = {}, const QString& kind = {});
QLabel* makeWrappingLabel(const QString& text = {}, const QString& kind = {});

// A white panel around one widget.
QFrame* makeCard(QWidget* content);

QToolButton* makeButton(QAction* action, const QString& kind = {});
QToolButton* makeButton(const QString& text, const QString& tooltip, const std::function<void()>& command,
                        const QString& kind = {});
QToolButton* makeMenuButton(const QString& text, QMenu* menu, const QString& kind = {});
QComboBox* makeComboBox(const QString& name);
QTabBar* makeTabBar(const QString& name);

// One line of plain text that is elided when room is short, and then shows its whole text in a tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QString& kind = {}, Qt::TextElideMode mode = Qt::ElideRight);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_mode;
};

}  // namespace stowage::ui
