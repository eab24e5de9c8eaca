#include "ui/allocator/request_panel.h"

#include "ui/allocator/allocator_controls.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QPushButton>
#include <QToolButton>

namespace stowage::ui {

namespace {

// A request is made only by Enter or the button. Leaving the field neither makes it nor discards the text.
class RequestEdit final : public ValueEdit {
public:
    using ValueEdit::ValueEdit;

protected:
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the parent's handling is what this class leaves out.
    void focusOutEvent(QFocusEvent* event) override { QLineEdit::focusOutEvent(event); }
};

}  // namespace

RequestPanel::RequestPanel(Workbench& bench, ScriptSession& session)
    : m_runJob(session.runJob()),
      m_controls(new AllocatorControls(session, bench.session)),
      m_follow(new QPushButton(u"From this document"_s)),
      m_entry(new RequestEdit(u"New request"_s, [&session](const QString& text) { return session.append(text); })),
      m_table(new RequestTable(session, bench.appearance)) {
    m_follow->setCheckable(true);
    m_follow->setToolTip(u"Let the open document's tensors make the requests. Your own script is kept."_s);
    auto* top = makeColumn({makeLabel(u"Allocator"_s, u"heading"_s), m_controls, Gap{4},
                            makeLabel(u"Requests"_s, u"heading"_s), m_follow, makeEntryRow()},
                           {.margins = {9, 7, 9, 0}});
    setLayout(makeColumn({top, {m_table, 1}, makeListButtons()}));

    connect(m_follow, &QPushButton::clicked, &m_runJob, &RunJob::setFollowsDocument);
    connect(m_follow, &QPushButton::clicked, this, &RequestPanel::finished);
    connect(&m_runJob, &RunJob::runChanged, this, [this](Seek seek) {
        showControls();
        // After a whole exercise the keys should walk through it; after one request, another may follow.
        if (seek == Seek::BeforeRequest && m_entry->hasFocus()) Q_EMIT finished();
    });
    showControls();
}

QLayout* RequestPanel::makeEntryRow() {
    m_entry->setPlaceholderText(u"A 5K, B 8K, free A"_s);
    m_entry->setMaxLength(std::numeric_limits<int>::max());
    const auto add = [this] {
        m_entry->setModified(true);
        std::ignore = m_entry->offer();  // The field shows a refusal itself.
    };
    QToolButton* button = makeButton(u"Add"_s, {}, add, u"primary"_s);
    m_forOwnScript << m_entry << button;
    return makeRow({m_entry, button});
}

QLayout* RequestPanel::makeListButtons() {
    QBoxLayout* row = makeRow({}, {.margins = {4, 0, 4, 4}, .spacing = 2});
    const auto add = [&](const QString& text, const QString& tooltip, const std::function<void()>& command) {
        m_forOwnScript << makeButton(text, tooltip, command, u"flat"_s);
        row->addWidget(m_forOwnScript.back());
    };
    add(u"Edit"_s, u"Retype this request  (Enter)"_s, [this] { m_table->editRequest(); });
    add(u"Up"_s, u"Move it earlier  (Ctrl+Up)"_s, [this] { m_table->moveRequest(-1); });
    add(u"Down"_s, u"Move it later  (Ctrl+Down)"_s, [this] { m_table->moveRequest(1); });
    add(u"Delete"_s, u"Delete the selected requests  (Del)"_s, [this] { m_table->removeRequests(); });
    return row;
}

void RequestPanel::startTyping() {
    QWidget* target = m_runJob.followsDocument() ? m_controls : m_entry;
    target->setFocus(Qt::ShortcutFocusReason);
}

void RequestPanel::showControls() {
    m_entry->setToolTip(
        uiText("A size to allocate, or a whole exercise. A bare number counts in {}. PyTorch's allocator also "
               "takes 'A 4M on stream 1' and 'empty cache'.",
               formatBytes(typedUnitOf(m_runJob.setup().config))));
    m_follow->setChecked(m_runJob.followsDocument());
    for (QWidget* widget : std::as_const(m_forOwnScript)) widget->setHidden(m_runJob.followsDocument());
}

}  // namespace stowage::ui
