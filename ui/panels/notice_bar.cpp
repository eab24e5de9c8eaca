#include "ui/panels/notice_bar.h"

#include "ui/look/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>

namespace stowage::ui {

NoticeBar::NoticeBar() : m_label(makeLabel()) {
    m_label->setWordWrap(true);
    m_label->setMinimumWidth(1);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QAction(QIcon(u":/icons/close.svg"_s), u"Dismiss"_s, this);
    connect(dismiss, &QAction::triggered, this, &QWidget::hide);
    QToolButton* button = makeButton(dismiss, u"flat"_s);
    button->setIconSize({11, 11});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(m_label, 1);
    layout->addWidget(button);
    hide();
}

void NoticeBar::showError(const QString& message) {
    present(message, u"error"_s);
}

void NoticeBar::showWarnings(const QStringList& warnings) {
    present(warnings.join(u'\n'), u"warning"_s);
}

QString NoticeBar::text() const {
    return isHidden() ? QString() : m_label->text();
}

void NoticeBar::present(const QString& text, const QString& kind) {
    setKind(this, kind);
    m_label->setText(text);
    setVisible(!text.isEmpty());
}

}  // namespace stowage::ui
