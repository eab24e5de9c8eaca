#include "ui/panels/notice_bar.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QToolButton>

namespace stowage::ui {
namespace {

QFrame* makeNotice(QLabel* label, const std::vector<NoticeBar::Choice>& choices, const std::function<void()>& dismiss) {
    auto* notice = new QFrame;
    setKind(notice, u"warning"_s);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QBoxLayout* row = makeRow({{label, 1}}, {.margins = {12, 4, 4, 4}, .spacing = 6});
    for (const auto& [title, choose] : choices) row->addWidget(makeButton(title, {}, choose));

    auto* action = new QAction(QIcon(u":/icons/close.svg"_s), u"Dismiss"_s, notice);
    QObject::connect(action, &QAction::triggered, notice, dismiss);
    QToolButton* button = makeButton(action, u"flat"_s);
    button->setIconSize({11, 11});
    row->addWidget(button);
    notice->setLayout(row);
    return notice;
}

}  // namespace

NoticeBar::NoticeBar() : m_label(makeLabel()), m_message(makeNotice(m_label, {}, [this] { showWarnings({}); })) {
    setLayout(makeColumn({m_message}, {.spacing = 4}));
    showWarnings({});
}

void NoticeBar::showError(const QString& message) {
    m_warnings.clear();
    present(message, u"error"_s);
}

void NoticeBar::withdraw(const QString& message) {
    if (!message.isEmpty() && m_label->text() == message) showWarnings({});
}

void NoticeBar::showWarnings(const QStringList& warnings) {
    m_warnings = warnings;
    present(warnings.join(u'\n'), u"warning"_s);
}

void NoticeBar::replaceWarnings(const QStringList& earlier, const QStringList& warnings) {
    QStringList kept = m_warnings;
    kept.removeIf([&](const QString& warning) { return earlier.contains(warning); });
    showWarnings(kept + warnings);
}

QString NoticeBar::text() const {
    QStringList lines{m_label->text()};
    for (const auto& [subject, offer] : m_offers) lines << offer->findChild<QLabel*>()->text();
    return lines.join(u'\n').trimmed();
}

void NoticeBar::showOffer(const QObject* subject, const QString& text, const std::vector<Choice>& choices) {
    withdrawOffer(subject);
    m_offers[subject] = makeNotice(makeLabel(text), choices, [this, subject] { withdrawOffer(subject); });
    layout()->addWidget(m_offers[subject]);
    show();
}

void NoticeBar::withdrawOffer(const QObject* subject) {
    const auto offer = m_offers.extract(subject);
    if (!offer) return;
    offer.mapped()->hide();
    offer.mapped()->deleteLater();
    hideIfEmpty();
}

void NoticeBar::present(const QString& text, const QString& kind) {
    setKind(m_message, kind);
    m_label->setText(text);
    m_message->setHidden(text.isEmpty());
    hideIfEmpty();
}

void NoticeBar::hideIfEmpty() {
    setHidden(m_message->isHidden() && m_offers.empty());
}

}  // namespace stowage::ui
