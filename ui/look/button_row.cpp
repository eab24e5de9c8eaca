#include "ui/look/button_row.h"

#include <QEvent>

namespace stowage::ui {
namespace {

constexpr int buttonSpacing = 6;

}  // namespace

ButtonRow::ButtonRow(QList<QWidget*> buttons) : m_buttons(std::move(buttons)) {
    for (QWidget* button : std::as_const(m_buttons)) button->setParent(this);
}

QSize ButtonRow::sizeHint() const {
    QSize size(-buttonSpacing, 0);
    for (const QWidget* button : m_buttons)
        size = {size.width() + buttonSpacing + button->sizeHint().width(),
                std::max(size.height(), button->sizeHint().height())};
    return size;
}

bool ButtonRow::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest) updateGeometry();
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize) placeButtons();
    return QWidget::event(event);
}

void ButtonRow::placeButtons() {
    for (int left = 0; QWidget* button : std::as_const(m_buttons)) {
        const QSize size = button->sizeHint();
        button->setGeometry({{left, (height() - size.height()) / 2}, size});
        button->setVisible(left + size.width() <= width());
        left += size.width() + buttonSpacing;
    }
}

}  // namespace stowage::ui
