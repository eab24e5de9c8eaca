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
    connect(&appearance, &Appearance::changed, this, &PlainTable::applySizes);
}

void PlainTable::setUp(QAbstractItemModel* model, std::vector<int> widths) {
    setModel(model);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_widths = std::move(widths);
    applySizes();
}

void PlainTable::applySizes() {
    const Theme& theme = m_appearance.theme();
    verticalHeader()->setDefaultSectionSize(theme.scaled(24));
    for (int column = 1; const int width : m_widths) setColumnWidth(column++, theme.scaled(width));
}

}  // namespace stowage::ui
