#pragma once

#include "ui/document/workbench.h"

class QComboBox;

// The controls that choose which part of a trace is planned.
namespace stowage::ui {

QComboBox* makeDeviceBox(Workbench& bench);

// A field for a range of steps, and beside it a menu of the iterations and annotations.
QWidget* makeRangeControl(Workbench& bench, const std::function<void()>& finished);

}  // namespace stowage::ui
