#pragma once

#include "ui/document/workbench.h"

class QComboBox;

namespace stowage::ui {

// Makes the list that chooses what the colours stand for. Its entries are like "Colour by module", with `verb` in
// front.
QComboBox* makeColourBox(Workbench& bench, const QString& verb);

}  // namespace stowage::ui
