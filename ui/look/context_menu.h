#pragma once

#include <QMenu>

namespace stowage::ui {

// The menu deletes itself once it has been shown and closed.
inline QMenu& makeContextMenu(QWidget* parent) {
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return *menu;
}

// Returns at once. An empty menu is not shown.
inline void showContextMenu(QMenu& menu, QPoint globalPosition) {
    menu.isEmpty() ? menu.deleteLater() : menu.popup(globalPosition);
}

}  // namespace stowage::ui
