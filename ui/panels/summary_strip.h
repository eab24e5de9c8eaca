#pragma once

#include "ui/document/workbench.h"
#include "ui/panels/metric_strip.h"

namespace stowage::ui {

// Returns what the verdict holds for, and what it leaves out.
std::vector<MetricStrip::Entry> conditionsOf(const Solution& solution);

// Makes a strip that shows the main numbers of the plan, and what they do not include.
QWidget* makeSummaryStrip(Workbench& bench);

}  // namespace stowage::ui
