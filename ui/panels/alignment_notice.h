#pragma once

#include "ui/document/workbench.h"

namespace stowage::ui {

class NoticeBar;

// Shows a warning for as long as the plan puts a tensor off the size of its elements.
void keepAlignmentNoticeCurrent(const Workbench& bench, NoticeBar& notices);

}  // namespace stowage::ui
