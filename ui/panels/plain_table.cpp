#include "ui/panels/plain_table.h"

#include <QHeaderView>

namespace stowage::ui {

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
