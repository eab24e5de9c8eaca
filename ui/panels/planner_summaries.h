#pragma once

class QComboBox;

namespace stowage::ui {

// While the box's list is open, it shows each planner's rule after its title. Other entries stay as they are.
void showPlannerSummariesIn(QComboBox& box);

}  // namespace stowage::ui
