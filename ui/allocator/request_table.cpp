#include "ui/allocator/request_table.h"

#include "ui/look/value_delegate.h"
#include "ui/look/widgets.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>

namespace stowage::ui {

class RequestTable::Model : public QAbstractListModel {
public:
    Model(RequestTable& table, const Appearance& appearance)
        : QAbstractListModel(&table), m_table(table), m_appearance(appearance), m_run(table.m_session.runJob().run()) {}

    void follow(std::size_t position) {
        const bool newRun = m_run != m_table.m_session.runJob().run();
        if (newRun) beginResetModel();
        m_run = m_table.m_session.runJob().run();
        m_position = position;
        if (newRun) endResetModel();
    }

    int rowOfRequest(std::size_t request) const { return static_cast<int>(m_run->startOf(request) + request); }
    int rowOfPosition(std::size_t position) const {
        return position == 0 ? -1 : static_cast<int>(position + m_run->moments()[position - 1].request);
    }

    std::size_t requestAt(int row) const {
        const auto& outcomes = m_run->outcomes();
        const auto endsBefore = [&](const ScriptRun::Outcome& outcome) {
            return std::cmp_less(outcome.end + (&outcome - outcomes.data()), row);
        };
        return static_cast<std::size_t>(std::ranges::partition_point(outcomes, endsBefore) - outcomes.begin());
    }

    bool isRequest(int row) const { return row == rowOfRequest(requestAt(row)); }

    // A request's own row stands for the state just before it.
    std::size_t positionAt(int row) const { return row - requestAt(row); }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_run->moments().size() + m_run->outcomes().size());
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QAbstractListModel::flags(index).setFlag(
            Qt::ItemIsEditable,
            index.isValid() && isRequest(index.row()) && !m_table.m_session.runJob().followsDocument());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const int row = index.row();
        const std::size_t request = requestAt(row);
        const Theme& theme = m_appearance.theme();
        const bool isHidden = m_table.m_hidesFuture && row > rowOfPosition(m_position);
        const auto text = [&] {
            if (isHidden && !isRequest(row)) return u"     …"_s;
            return isRequest(row) ? uiText(describe(m_run->script().requests[request]))
                                  : uiText("     {}", m_run->summarise(m_run->moments()[positionAt(row) - 1]));
        };
        switch (role) {
        case Qt::DisplayRole: return text();
        case Qt::ToolTipRole: return plainTip(text().trimmed());
        case Qt::FontRole: return isRequest(row) ? theme.strongFont : theme.font;
        case Qt::ForegroundRole:
            if (hasGoneWrong(request) && !isHidden) return theme.bad;
            if (row > rowOfPosition(m_position)) return isRequest(row) ? theme.muted : theme.disabled;
            return isRequest(row) ? theme.text : theme.muted;
        default: return {};
        }
    }

private:
    bool hasGoneWrong(std::size_t request) const {
        return m_run->mistakes().contains(request) || std::ranges::binary_search(m_run->failures(), request);
    }

    RequestTable& m_table;
    const Appearance& m_appearance;
    std::shared_ptr<const ScriptRun> m_run;
    std::size_t m_position = 0;
};

RequestTable::RequestTable(ScriptSession& session, const Appearance& appearance)
    : PlainTable(appearance), m_session(session), m_model(new Model(*this, appearance)) {
    setAccessibleName(u"Requests"_s);
    setKind(this, u"fields"_s);
    setUp(m_model, {});
    horizontalHeader()->hide();
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    setSelectionMode(ContiguousSelection);
    setEditTriggers(DoubleClicked);
    setItemDelegate(new ValueDelegate(this, std::bind_front(&RequestTable::makeField, this)));
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
        if (m_syncing || !current.isValid()) return;
        const QScopedValueRollback syncing(m_syncing, true);
        Q_EMIT positionChosen(m_model->positionAt(current.row()));
    });
}

ValueEdit* RequestTable::makeField(const QModelIndex& row) {
    const auto rewrite = [this, request = m_model->requestAt(row.row())](const QString& text) {
        const bool hadFocus = isAncestorOf(window()->focusWidget());
        return m_session.rewrite(request, text).map([&] {
            finishEdit({}, request);
            if (hadFocus) setFocus();
        });
    };
    auto* field = new ValueEdit(u"Request"_s, rewrite);
    field->setValue(row.data().toString());
    return field;
}

void RequestTable::showPosition(std::size_t position) {
    const bool chosenHere = m_syncing;
    const QScopedValueRollback syncing(m_syncing, true);
    m_model->follow(position);
    if (!chosenHere) setCurrentIndex(m_model->index(std::max(m_model->rowOfPosition(position), 0)));
    viewport()->update();
}

void RequestTable::editRequest() {
    if (!currentIndex().isValid() || m_session.runJob().followsDocument()) return;
    const QModelIndex request = m_model->index(m_model->rowOfRequest(m_model->requestAt(currentIndex().row())));
    setCurrentIndex(request);
    edit(request, AllEditTriggers, nullptr);  // Unlike edit(index), this does not warn if the field is open already.
}

void RequestTable::removeRequests() {
    if (!selectionModel()->hasSelection()) return;
    const QItemSelectionRange rows = selectionModel()->selection().front();
    const std::size_t first = m_model->requestAt(rows.top());
    finishEdit(m_session.remove(first, m_model->requestAt(rows.bottom()) - first + 1), first);
}

void RequestTable::moveRequest(int direction) {
    if (!currentIndex().isValid()) return;
    const std::size_t request = m_model->requestAt(currentIndex().row());
    finishEdit(m_session.move(request, direction), request + direction);
}

void RequestTable::finishEdit(const Status& outcome, std::size_t request) {
    if (!outcome) {
        showRefusalAt(viewport(), visualRect(currentIndex()).center(), outcome.error());
    } else if (request < m_session.runJob().run()->outcomes().size()) {
        setCurrentIndex(m_model->index(m_model->rowOfRequest(request)));
    }
}

void RequestTable::keyPressEvent(QKeyEvent* event) {
    const int key = state() == EditingState ? 0 : event->key();
    if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
        removeRequests();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_F2) {
        editRequest();
    } else if (event->modifiers().testFlag(Qt::ControlModifier) && (key == Qt::Key_Up || key == Qt::Key_Down)) {
        moveRequest(key == Qt::Key_Up ? -1 : 1);
    } else {
        PlainTable::keyPressEvent(event);
    }
}

}  // namespace stowage::ui
