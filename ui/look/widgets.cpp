#include "ui/look/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QMenu>
#include <QPainter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QTabBar>
#include <QToolButton>

namespace stowage::ui {

void setKind(QWidget* widget, const QString& kind) {
    if (widget->property("kind").toString() == kind) return;
    widget->setProperty("kind", kind);
    if (!widget->testAttribute(Qt::WA_WState_Polished)) return;
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

QLabel* makeLabel(const QString& text, const QString& kind) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setKind(label, kind);
    return label;
}

QLabel* makeWrappingLabel(const QString& text, const QString& kind) {
    QLabel* label = makeLabel(text, kind);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumWidth(1);
    return label;
}

QFrame* makeCard(QWidget* content) {
    auto* card = new QFrame;
    setKind(card, u"card"_s);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(3, 3, 3, 3);
    layout->addWidget(content);
    return card;
}

QToolButton* makeButton(QAction* action, const QString& kind) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::TabFocus);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    setKind(button, kind);
    return button;
}

QToolButton* makeButton(const QString& text, const QString& tooltip, const std::function<void()>& command,
                        const QString& kind) {
    auto* action = new QAction(text);
    action->setToolTip(tooltip);
    QToolButton* button = makeButton(action, kind);
    action->setParent(button);
    QObject::connect(action, &QAction::triggered, button, command);
    return button;
}

QToolButton* makeMenuButton(const QString& text, QMenu* menu, const QString& kind) {
    QToolButton* button = makeButton(new QAction(text, menu), kind);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QComboBox* makeComboBox(const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaxVisibleItems(20);
    box->setItemDelegate(new QStyledItemDelegate(box));  // The default one ignores the style sheet.
    return box;
}

QTabBar* makeTabBar(const QString& name) {
    auto* tabs = new QTabBar;
    tabs->setAccessibleName(name);
    tabs->setDrawBase(false);
    tabs->setUsesScrollButtons(false);
    return tabs;
}

ElidedLabel::ElidedLabel(const QString& kind, Qt::TextElideMode mode) : m_mode(mode) {
    setTextFormat(Qt::PlainText);
    setKind(this, kind);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {1, QLabel::minimumSizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) setToolTip(sizeHint().width() > width() ? plainTip(text()) : QString());
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(contentsRect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(text(), m_mode, contentsRect().width()));
}

}  // namespace stowage::ui
