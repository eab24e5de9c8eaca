#pragma once

class QWidget;

namespace stowage::ui {

void showKeys(QWidget* parent);
void showAbout(QWidget* parent);

}  // namespace stowage::ui
