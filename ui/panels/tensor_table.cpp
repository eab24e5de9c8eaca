#include "ui/panels/tensor_table.h"

#include "ui/look/value_delegate.h"
#include "ui/look/widgets.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>

namespace stowage::ui {

namespace {

// Edits go straight to the editor and come back as a new scene.
ValueEdit* makeCellField(Editor& editor, Origin origin, Field field) {
    auto* edit = new ValueEdit(u"Cell"_s, std::bind_front(&Editor::setField, &editor, origin, field));
    edit->setValue(editor.textOf(origin, field));
    if (field == Field::Pin) edit->setPlaceholderText(u"pin at…"_s);
    return edit;
}

}  // namespace

TensorTable::TensorTable(Workbench& bench)
    : PlainTable(bench.appearance), m_bench(bench), m_model(new TensorModel(bench, this)) {
    setAccessibleName(u"Tensors"_s);
    setUp(m_model, {100, 62, 62, 112, 76, 122, 88});
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    setKind(this, u"fields"_s);
    const auto makeField = [this](const QModelIndex& cell) {
        return makeCellField(m_bench.editor, m_model->originAt(cell.row()), TensorModel::fieldOf(cell.column()));
    };
    setItemDelegate(new ValueDelegate(this, makeField));
    setEditTriggers(DoubleClicked | EditKeyPressed);
    connect(m_model, &TensorModel::refreshed, this, &TensorTable::showColumns);
    connect(m_model, &TensorModel::refreshed, this, &TensorTable::showSelection);
    connect(&bench.selection, &Selection::changed, this, &TensorTable::showSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &TensorTable::publishSelection);
    connect(horizontalHeader(), &QHeaderView::sectionResized, m_model,
            [this] { m_model->setNameWidth(columnWidth(TensorModel::Name)); });
}

void TensorTable::keyPressEvent(QKeyEvent* event) {
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && state() != EditingState && edit(currentIndex(), EditKeyPressed, nullptr)) return;
    PlainTable::keyPressEvent(event);
}

void TensorTable::showColumns() {
    if (!m_model->scene()) return;
    const Problem& problem = m_model->scene()->problem();
    for (const auto& [column, hidden] : {std::pair{TensorModel::Pool, problem.pools.size() < 2},
                                         {TensorModel::MadeBy, !problem.capabilities.hasOps}}) {
        if (isColumnHidden(column) == hidden) continue;
        setColumnHidden(column, hidden);
        fitNames();
    }
    for (const int column : {TensorModel::First, TensorModel::Last})
        makeRoomFor(column, QString::number(problem.steps));
    for (const int column : {TensorModel::Size, TensorModel::Offset})
        makeRoomFor(column, uiText(formatExactBytes(m_model->scene()->solution().total())));
}

void TensorTable::showSelection() {
    // Qt compares the ranges of a selection pairwise, so a scattered one is shown only in part.
    constexpr qsizetype mostRanges = 1000;
    if (m_syncing || !m_model->scene()) return;
    const QScopedValueRollback syncing(m_syncing, true);
    const Problem& problem = m_model->scene()->problem();
    std::vector<bool> isSelected(problem.items.size());
    for (const ItemId item : m_bench.selection.itemsIn(problem)) isSelected[m_model->rowOf(item)] = true;
    const auto cellAt = [&](auto row, int column) {
        return m_model->index(static_cast<int>(row - isSelected.begin()), column);
    };
    QItemSelection ranges;
    for (auto first = std::ranges::find(isSelected, true); first != isSelected.end() && ranges.size() < mostRanges;) {
        const auto end = std::find(first, isSelected.end(), false);
        ranges.select(cellAt(first, 0), cellAt(end - 1, TensorModel::ColumnCount - 1));
        first = std::find(end, isSelected.end(), true);
    }
    selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);

    const auto origin = m_bench.selection.current();
    if (const auto current = origin ? findItem(problem, *origin) : std::nullopt) {
        const QModelIndex cell = m_model->index(m_model->rowOf(*current), std::max(currentIndex().column(), 0));
        executeDelayedItemsLayout();  // Until then, the view cannot scroll as far as a row that was just added.
        selectionModel()->setCurrentIndex(cell, QItemSelectionModel::NoUpdate);
    }
}

void TensorTable::publishSelection() {
    if (m_syncing || !m_model->scene()) return;
    const QScopedValueRollback syncing(m_syncing, true);
    std::vector<Origin> origins;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) origins.push_back(m_model->originAt(row));
    }
    if (origins.size() == 1) Q_EMIT visited(m_model->itemAt(selectionModel()->selection().front().top()));
    m_bench.selection.set(std::move(origins), currentIndex().isValid()
                                                  ? std::optional(m_model->originAt(currentIndex().row()))
                                                  : std::nullopt);
}

}  // namespace stowage::ui
