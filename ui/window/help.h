#pragma once

class QMenu;
class QWidget;

namespace stowage::ui {

QMenu* makeHelpMenu(QWidget* window);

}  // namespace stowage::ui
