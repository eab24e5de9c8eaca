#include "ui/panels/notice_bar.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QToolButton>

namespace stowage::ui {

NoticeBar::NoticeBar() : m_label(makeLabel()) {
    m_label->setWordWrap(true);
    m_label->setMinimumWidth(1);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QAction(QIcon(u":/icons/close.svg"_s), u"Dismiss"_s, this);
    connect(dismiss, &QAction::triggered, this, &NoticeBar::withdrawOffer);
    QToolButton* button = makeButton(dismiss, u"flat"_s);
    button->setIconSize({11, 11});
    setLayout(makeRow({{m_label, 1}, button}, {.margins = {12, 4, 4, 4}}));
    hide();
}

void NoticeBar::showError(const QString& message) {
    m_warnings.clear();
    present(message, u"error"_s);
}

void NoticeBar::withdraw(const QString& message) {
    if (!message.isEmpty() && text().startsWith(message)) showWarnings({});
}

void NoticeBar::showWarnings(const QStringList& warnings) {
    m_warnings = warnings;
    present(warnings.join(u'\n'), u"warning"_s);
}

void NoticeBar::replaceWarnings(const QStringList& earlier, const QStringList& warnings) {
    QStringList kept = isHidden() ? QStringList() : m_warnings;
    kept.removeIf([&](const QString& warning) { return earlier.contains(warning); });
    showWarnings(kept + warnings);
}

QString NoticeBar::text() const {
    return isHidden() ? QString() : m_label->text();
}

void NoticeBar::showOffer(const QString& text, const std::vector<Choice>& choices) {
    withdrawOffer();
    m_offer = text;
    for (const auto& [title, act] : choices) {
        QToolButton* button = makeButton(title, {}, [this, chosen = act] {
            withdrawOffer();
            chosen();
        });
        static_cast<QBoxLayout*>(layout())->insertWidget(layout()->count() - 1, button);
        m_choices << button;
    }
    showWarnings({});
}

void NoticeBar::withdrawOffer() {
    m_offer.clear();
    for (QWidget* button : std::exchange(m_choices, {})) {
        button->hide();
        button->deleteLater();
    }
    hide();
}

void NoticeBar::present(const QString& text, const QString& kind) {
    setKind(this, kind);
    m_label->setText((text + u'\n' + m_offer).trimmed());
    setVisible(!m_label->text().isEmpty());
}

}  // namespace stowage::ui
