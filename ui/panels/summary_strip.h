#pragma once

#include "ui/document/workbench.h"

namespace stowage::ui {

// Makes a strip that shows the main numbers of the plan, and what they do not include.
QWidget* makeSummaryStrip(Workbench& bench);

}  // namespace stowage::ui
