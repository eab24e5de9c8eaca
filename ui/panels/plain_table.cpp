#include "ui/panels/plain_table.h"

#include "ui/look/strings.h"

#include <QHeaderView>

#include <algorithm>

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
    return role == Qt::DisplayRole ? QVariant(uiText(title)) : QVariant();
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
    // To paint a heading, Qt asks whether its whole column is selected, which takes a look at every selected row.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(model, this));
    connect(model, &QAbstractItemModel::modelReset, this, &PlainTable::fitNames);
    m_widths = std::move(widths);
    applySizes();
}

void PlainTable::makeRoomFor(int column, QString longest) {
    constexpr QChar widestDigit = u'4';
    std::ranges::replace_if(longest, [](QChar letter) { return letter.isDigit(); }, widestDigit);
    if (longest == m_longest.value(column)) return;
    const int before = widthOf(column);
    m_longest[column] = std::move(longest);
    if (widthOf(column) != before) applySizes();
}

int PlainTable::widthOf(int column) const {
    constexpr int padding = 28;
    const Theme& theme = m_appearance.theme();
    return std::max(theme.scaled(m_widths[column - 1]),
                    QFontMetrics(theme.font).horizontalAdvance(m_longest.value(column)) + padding);
}

void PlainTable::applySizes() {
    verticalHeader()->setDefaultSectionSize(m_appearance.theme().scaled(24));
    for (int column = 1; column <= std::ssize(m_widths); ++column) setColumnWidth(column, widthOf(column));
    fitNames();
}

void PlainTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitNames();
}

void PlainTable::fitNames() {
    const Theme& theme = m_appearance.theme();
    int room = viewport()->width();
    for (int column = 1; column <= std::ssize(m_widths); ++column) room -= isColumnHidden(column) ? 0 : widthOf(column);
    setColumnWidth(0, std::max(std::min(room, std::max(sizeHintForColumn(0), theme.scaled(240))), theme.scaled(80)));
}

}  // namespace stowage::ui
