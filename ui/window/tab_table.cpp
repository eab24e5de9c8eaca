#include "ui/window/tab_table.h"

#include "ui/allocator/allocator_tab.h"
#include "ui/compare/compare_tab.h"
#include "ui/graph/graph_tab.h"
#include "ui/plan/plan_tab.h"
#include "ui/sweep/sweep_tab.h"
#include "ui/timeline/timeline_tab.h"

namespace stowage::ui {
namespace {

template <class Subclass>
Tab* makeTab(const TabContext& context) {
    return new Subclass(context);
}

constexpr std::array tabTable{
    TabType{.id = "plan", .title = "Plan", .menuText = "Pl&an", .make = makeTab<PlanTab>},
    TabType{.id = "compare", .title = "Compare", .menuText = "&Compare", .make = makeTab<CompareTab>},
    TabType{.id = "graph", .title = "Graph", .menuText = "&Graph", .make = makeTab<GraphTab>},
    TabType{.id = "allocators",
            .formerId = "buddy",
            .title = "Allocators",
            .menuText = "All&ocators",
            .make = makeTab<AllocatorTab>},
    TabType{.id = "sweep", .title = "Sweep", .menuText = "&Sweep", .make = makeTab<SweepTab>},
    TabType{.id = "timeline", .title = "Timeline", .menuText = "T&imeline", .make = makeTab<TimelineTab>},
};

}  // namespace

std::span<const TabType> tabTypes() {
    return tabTable;
}

std::vector<std::string_view> tabIds() {
    std::vector<std::string_view> ids(tabTable.size());
    std::ranges::transform(tabTable, ids.begin(), &TabType::id);
    return ids;
}

Result<std::size_t> findTab(std::string_view id) {
    const auto* renamed = std::ranges::find(tabTable, id, &TabType::formerId);
    if (!id.empty() && renamed != tabTable.end()) return static_cast<std::size_t>(renamed - tabTable.begin());
    return findKeyword(tabIds(), id);
}

Status checkTabIds(const Lesson& lesson, const QString& path) {
    for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
        const auto& id = lesson.pages[page].view;
        if (!id) continue;
        if (const auto row = findTab(*id); !row)
            return fail("{}: page {}: view: {}", displayPath(path.toStdString()), page + 1, row.error().message);
    }
    return {};
}

}  // namespace stowage::ui
