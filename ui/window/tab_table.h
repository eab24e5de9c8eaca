#pragma once

#include "ui/tab/tab.h"

namespace stowage::ui {

struct TabType {
    std::string_view id;        // Lessons and --view name the tab by this.
    std::string_view formerId;  // They may also use this, which an earlier release had.
    std::string_view title;
    std::string_view menuText;
    Tab* (*make)(const TabContext&);
    // The tab bar lists the tab only if this holds, or while it is in front. Null means always.
    bool (*isOffered)(const Document&) = nullptr;
};

// The window opens at the first tab, which shows the plan.
std::span<const TabType> tabTypes();

// Returns the row of a tab, or that of the first if none has this id.
std::size_t findTab(std::string_view id);

}  // namespace stowage::ui
