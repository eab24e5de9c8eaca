#include "ui/panels/plain_table.h"

#include "ui/look/strings.h"

#include <QHeaderView>

namespace stowage::ui {

PlainModel::PlainModel(std::vector<Heading> headings, QObject* parent)
    : QAbstractTableModel(parent), m_headings(std::move(headings)) {}

int PlainModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

QVariant PlainModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    const auto [title, isNumber] = m_headings[section];
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    return role == Qt::DisplayRole ? QVariant(shown(title)) : QVariant();
}

QVariant PlainModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role)
                                         : cell(index.row(), index.column(), role);
}

PlainTable::PlainTable(const Appearance& appearance) : m_appearance(appearance) {
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setResizeContentsPrecision(50);
    connect(&appearance, &Appearance::changed, this, &PlainTable::applySizes);
}

void PlainTable::setUp(QAbstractItemModel* model, std::vector<int> widths) {
    setModel(model);
    connect(model, &QAbstractItemModel::modelReset, this, &PlainTable::fitNames);
    m_widths = std::move(widths);
    applySizes();
}

void PlainTable::applySizes() {
    const Theme& theme = m_appearance.theme();
    verticalHeader()->setDefaultSectionSize(theme.scaled(24));
    for (int column = 1; const int width : m_widths) setColumnWidth(column++, theme.scaled(width));
    fitNames();
}

void PlainTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitNames();
}

void PlainTable::fitNames() {
    const Theme& theme = m_appearance.theme();
    int room = viewport()->width();
    for (int column = 1; const int width : m_widths) room -= isColumnHidden(column++) ? 0 : theme.scaled(width);
    setColumnWidth(0, std::max(std::min(room, std::max(sizeHintForColumn(0), theme.scaled(240))), theme.scaled(80)));
}

}  // namespace stowage::ui
