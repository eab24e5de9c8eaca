#pragma once

#include "ui/look/theme.h"

#include <functional>

class QPainter;
class QStyleOptionViewItem;

namespace stowage::ui {

// A row of a list that shows one part of a whole: its name and size, a bar, and a line of detail.
struct ShareRow {
    std::function<QString(double width)> name;
    QString size;
    QString detail;
    std::vector<std::pair<double, QColor>> bar;  // Each piece with its fraction of the whole.
    bool isSelected = false;
};

inline constexpr int shareRowHeight = 44;

void paintShareRow(QPainter& painter, const QStyleOptionViewItem& option, const ShareRow& row, const Theme& theme);

}  // namespace stowage::ui
