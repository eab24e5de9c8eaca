#pragma once

#include <QBoxLayout>

#include <variant>

namespace stowage::ui {

struct Stretch {};

struct Gap {
    int pixels = 0;
};

// One entry of a row or a column.
struct BoxItem {
    BoxItem(QWidget* widget, int factor = 0, Qt::Alignment align = {})
        : content(widget), stretch(factor), alignment(align) {}
    BoxItem(QLayout* layout) : content(layout) {}
    BoxItem(Stretch filler, int factor = 0) : content(filler), stretch(factor) {}
    BoxItem(Gap gap) : content(gap) {}

    std::variant<QWidget*, QLayout*, Stretch, Gap> content;
    int stretch = 0;
    Qt::Alignment alignment;
};

struct BoxStyle {
    QMargins margins;
    int spacing = -1;  // By default the spacing is that of the parent layout or of the style.
};

QBoxLayout* makeRow(std::initializer_list<BoxItem> items, const BoxStyle& style = {});
QBoxLayout* makeColumn(std::initializer_list<BoxItem> items, const BoxStyle& style = {});

// Returns a plain widget that holds the layout.
QWidget* makeWidget(QLayout* layout);

}  // namespace stowage::ui
