#pragma once

#include "ui/tab/tab.h"

namespace stowage::ui {

struct TabType {
    std::string_view id;        // Lessons and --view name the tab by this.
    std::string_view formerId;  // They may also use this, which an earlier release had.
    std::string_view title;
    std::string_view menuText;
    Tab* (*make)(const TabContext&);
};

// The window opens at the first tab, which shows the plan.
std::span<const TabType> tabTypes();
std::vector<std::string_view> tabIds();
Result<std::size_t> findTab(std::string_view id);

// Fails if a page of the lesson names a tab that does not exist.
Status checkTabIds(const Lesson& lesson, const QString& path);

}  // namespace stowage::ui
