#include "ui/buddy/request_panel.h"

#include "ui/buddy/request_table.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>
#include <QToolButton>

namespace stowage::ui {

RequestPanel::RequestPanel(Workbench& bench)
    : m_buddy(bench.buddy),
      m_unit(makeComboBox(u"Unit"_s)),
      m_levels(makeComboBox(u"Levels"_s)),
      m_mode(makeComboBox(u"Mode"_s)),
      m_follow(new QPushButton(u"From this document"_s)),
      m_entry(new ValueEdit(u"New request"_s, [this](const QString& text) { return m_buddy.append(text); })),
      m_table(new RequestTable(bench.buddy, bench.appearance)) {
    m_follow->setCheckable(true);
    m_follow->setToolTip(u"Let the open document's tensors make the requests. Your own script is kept."_s);
    auto* top = new QVBoxLayout;
    top->setContentsMargins(9, 7, 9, 0);
    top->addWidget(makeLabel(u"Requests"_s, u"heading"_s));
    top->addLayout(makeSpaceControls());
    top->addWidget(m_follow);
    top->addLayout(makeEntryRow());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    layout->addWidget(m_table, 1);
    layout->addLayout(makeListButtons());

    connect(m_follow, &QPushButton::clicked, &m_buddy, &BuddySession::setFollowsDocument);
    connect(m_follow, &QPushButton::clicked, this, &RequestPanel::finished);
    connect(m_table, &RequestTable::positionChosen, this, &RequestPanel::positionChosen);
    connect(&m_buddy, &BuddySession::runChanged, this, [this](BuddySession::Cue cue) {
        showConfig();
        // After a whole exercise the keys should walk through it; after one request, another may follow.
        if (cue == BuddySession::Cue::Before && m_entry->hasFocus()) Q_EMIT finished();
    });
    showConfig();
}

QLayout* RequestPanel::makeSpaceControls() {
    constexpr int mostLogMin = 59;
    for (int logMin = 0; logMin <= mostLogMin; ++logMin) m_unit->addItem(shown(formatBytes(Bytes{1} << logMin)));
    for (int levels = BuddyConfig::leastLevels; levels <= BuddyConfig::mostLevels; ++levels)
        m_levels->addItem(QString::number(levels));
    m_mode->addItems({u"Trimmed: whole units"_s, u"Textbook: powers of two"_s});
    m_mode->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (QComboBox* box : {m_unit, m_levels, m_mode})
        connect(box, &QComboBox::activated, this, [this, box] { configure(box); });
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(5);
    grid->addWidget(makeLabel(u"Unit"_s, u"muted"_s), 0, 0);
    grid->addWidget(m_unit, 0, 1);
    grid->addWidget(makeLabel(u"Levels"_s, u"muted"_s), 0, 2);
    grid->addWidget(m_levels, 0, 3);
    grid->addWidget(m_mode, 1, 0, 1, 4);
    grid->setColumnStretch(1, 1);
    return grid;
}

QLayout* RequestPanel::makeEntryRow() {
    m_entry->setPlaceholderText(u"A 5K, B 8K, free A"_s);
    m_entry->setToolTip(u"A size to allocate, or a whole exercise. Bare numbers count units."_s);
    m_entry->setMaxLength(std::numeric_limits<int>::max());
    auto* add = new QAction(u"Add"_s, this);
    connect(add, &QAction::triggered, this, [this] {
        m_entry->setModified(true);
        m_entry->offer();
    });
    auto* row = new QHBoxLayout;
    m_forOwnScript << m_entry << makeButton(add, u"primary"_s);
    for (QWidget* widget : std::as_const(m_forOwnScript)) row->addWidget(widget);
    return row;
}

QLayout* RequestPanel::makeListButtons() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(4, 0, 4, 4);
    row->setSpacing(2);
    const auto add = [&](const QString& text, const QString& help, const std::function<void()>& act) {
        auto* action = new QAction(text, this);
        action->setToolTip(help);
        connect(action, &QAction::triggered, this, act);
        row->addWidget(m_forOwnScript.emplace_back(makeButton(action, u"flat"_s)));
    };
    add(u"Edit"_s, u"Retype this request  (Enter)"_s, [this] { m_table->editRequest(); });
    add(u"Up"_s, u"Move it earlier  (Ctrl+Up)"_s, [this] { m_table->moveRequest(-1); });
    add(u"Down"_s, u"Move it later  (Ctrl+Down)"_s, [this] { m_table->moveRequest(1); });
    add(u"Delete"_s, u"Delete the selected requests  (Del)"_s, [this] { m_table->removeRequests(); });
    return row;
}

void RequestPanel::showPosition(std::size_t position) {
    m_table->showPosition(position);
}

void RequestPanel::startTyping() {
    if (m_buddy.followsDocument())
        m_unit->setFocus(Qt::ShortcutFocusReason);
    else
        m_entry->setFocus(Qt::ShortcutFocusReason);
}

void RequestPanel::showConfig() {
    const BuddyConfig& config = m_buddy.run()->config();
    m_unit->setCurrentIndex(config.logMin);
    m_levels->setCurrentIndex(config.levels - BuddyConfig::leastLevels);
    m_mode->setCurrentIndex(config.trim ? 0 : 1);
    m_follow->setChecked(m_buddy.followsDocument());
    for (QWidget* widget : std::as_const(m_forOwnScript)) widget->setHidden(m_buddy.followsDocument());
}

void RequestPanel::configure(QWidget* control) {
    const Status done = m_buddy.configure(
        {m_unit->currentIndex(), m_levels->currentIndex() + BuddyConfig::leastLevels, m_mode->currentIndex() == 0});
    if (done) return;
    showRefusalAt(control, control->rect().center(), done.error());
    showConfig();
}

}  // namespace stowage::ui
