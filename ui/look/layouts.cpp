#include "ui/look/layouts.h"

#include <QWidget>

namespace stowage::ui {
namespace {

QBoxLayout* fillBox(QBoxLayout* box, std::initializer_list<BoxItem> items, const BoxStyle& style) {
    box->setContentsMargins(style.margins);
    box->setSpacing(style.spacing);
    for (const auto& [content, stretch, alignment] : items) {
        if (const auto* widget = std::get_if<QWidget*>(&content)) box->addWidget(*widget, stretch, alignment);
        if (const auto* layout = std::get_if<QLayout*>(&content)) box->addLayout(*layout);
        if (const auto* gap = std::get_if<Gap>(&content)) box->addSpacing(gap->pixels);
        if (std::holds_alternative<Stretch>(content)) box->addStretch(stretch);
    }
    return box;
}

}  // namespace

QBoxLayout* makeRow(std::initializer_list<BoxItem> items, const BoxStyle& style) {
    return fillBox(new QHBoxLayout, items, style);
}

QBoxLayout* makeColumn(std::initializer_list<BoxItem> items, const BoxStyle& style) {
    return fillBox(new QVBoxLayout, items, style);
}

QWidget* makeWidget(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

}  // namespace stowage::ui
