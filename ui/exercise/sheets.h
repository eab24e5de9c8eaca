#pragma once

#include "core/classroom/exercises.h"
#include "ui/canvas/figure.h"

namespace stowage::ui {

// Makes a page to print: the exercise's words, and its picture with or without the answer.
Figure exerciseSheet(const Exercise& exercise, bool withAnswer, const FigureStyle& style);

}  // namespace stowage::ui
