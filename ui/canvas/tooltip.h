#pragma once

#include "ui/look/theme.h"
#include "ui/scene/scene.h"

namespace stowage::ui {

// The facts of an item as markup, with users' text escaped.
QString tooltipFor(const Scene& scene, ItemId item, const Theme& theme);

}  // namespace stowage::ui
