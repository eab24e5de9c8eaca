#pragma once

#include "ui/document/advice_job.h"

namespace stowage::ui {

// Makes a card with the verdict on PyTorch's allocator settings, the line to export, and a button for each run.
QWidget* makeSimulationCard(const Simulation& simulation, AdviceJob& adviceJob);

}  // namespace stowage::ui
