#include "ui/window/tab_table.h"

#include "ui/allocator/allocator_tab.h"
#include "ui/compare/compare_tab.h"
#include "ui/exercise/derive_tab.h"
#include "ui/exercise/place_tab.h"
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

bool hasOrCanStartGraph(const Document& document) {
    const Capabilities capabilities = capabilitiesOf(document);
    return capabilities.hasDataFlow || (document.tensors.empty() && !capabilities.hasTrace);
}

// The Sweep tab of a trace asks for a second run.
bool canBeSwept(const Document& document) {
    const Capabilities capabilities = capabilitiesOf(document);
    return capabilities.hasTrace || (capabilities.canResize && !document.dimensions.empty());
}

// An exercise is opened from the Learn menu or by a lesson.
bool isNeverListed(const Document& /*document*/) {
    return false;
}

constexpr std::array tabTable{
    TabType{.id = "plan", .title = "Plan", .menuText = "Pl&an", .make = makeTab<PlanTab>},
    TabType{.id = "compare", .title = "Compare", .menuText = "&Compare", .make = makeTab<CompareTab>},
    TabType{.id = "graph",
            .title = "Graph",
            .menuText = "&Graph",
            .make = makeTab<GraphTab>,
            .isOffered = hasOrCanStartGraph},
    TabType{.id = "allocators",
            .formerId = "buddy",
            .title = "Allocators",
            .menuText = "All&ocators",
            .make = makeTab<AllocatorTab>},
    TabType{.id = "sweep", .title = "Sweep", .menuText = "&Sweep", .make = makeTab<SweepTab>, .isOffered = canBeSwept},
    TabType{.id = "timeline",
            .title = "Timeline",
            .menuText = "T&imeline",
            .make = makeTab<TimelineTab>,
            .isOffered = [](const Document& document) { return capabilitiesOf(document).hasCallTree; }},
    TabType{.id = "place",
            .title = "Place",
            .menuText = "Place It Yourself",
            .make = makeTab<PlaceTab>,
            .isOffered = isNeverListed},
    TabType{.id = "derive",
            .title = "Derive",
            .menuText = "Derive the Lifetimes",
            .make = makeTab<DeriveTab>,
            .isOffered = isNeverListed},
};

}  // namespace

std::span<const TabType> tabTypes() {
    return tabTable;
}

std::size_t findTab(std::string_view id) {
    const auto* row =
        std::ranges::find_if(tabTable, [&](const TabType& type) { return type.id == id || type.formerId == id; });
    return row == tabTable.end() ? 0 : static_cast<std::size_t>(row - tabTable.begin());
}

}  // namespace stowage::ui
