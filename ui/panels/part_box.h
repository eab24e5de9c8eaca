#pragma once

#include "core/plan/option_table.h"
#include "ui/document/workbench.h"

class QComboBox;

namespace stowage::ui {

// Lists the methods of a program or the modules of a dump. Choosing one opens the file again at that part.
QComboBox* makePartBox(Workbench& bench, const OptionSpec& spec);

}  // namespace stowage::ui
