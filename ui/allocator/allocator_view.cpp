#include "ui/allocator/allocator_view.h"

#include "ui/look/context_menu.h"
#include "ui/look/strings.h"

#include <QContextMenuEvent>

namespace stowage::ui {

void AllocatorView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu& menu = makeContextMenu(this);
    if (const auto request = allocationAt(event->pos()))
        menu.addAction(u"F&ree or Select This Block"_s, this,
                       [this, request, at = event->pos()] { Q_EMIT allocationClicked(*request, at); });
    menu.addAction(u"Zoom &In"_s, this, [this] { zoomBy(2); });
    menu.addAction(u"Zoom &Out"_s, this, [this] { zoomBy(0.5); });
    menu.addAction(u"&Fit Everything"_s, this, &AllocatorView::fit);
    showContextMenu(menu, event->globalPos());
}

QColor colourOfRequest(const ScriptRequest& request, const Theme& theme) {
    constexpr std::array<int, 6> colours{1, 0, 4, 3, 6, 7};
    std::size_t sum = 1;
    for (const char c : request.name) sum += static_cast<unsigned char>(c);
    return theme.categories[colours[sum % colours.size()]];
}

QColor colourOfFreeBlock(const Theme& theme) {
    return mixed(theme.categories[2], theme.card, 0.6);
}

std::vector<MetricStrip::Entry> measuresOf(const SpaceUsage& usage, const QString& free) {
    return {{.caption = u"In use"_s, .value = uiText(formatBytes(usage.reserved - usage.free))},
            {.caption = u"Free"_s, .value = free},
            {.caption = u"Largest free block"_s, .value = uiText(formatBytes(usage.largestFree))},
            {.caption = u"Waste inside"_s,
             .value = uiText(formatBytes(usage.wasted)),
             .help = u"Handed out beyond what was asked for."_s},
            {.caption = u"Fragmentation"_s,
             .value = uiText(formatPercent(usage.free - usage.largestFree, usage.free)),
             .help = u"The share of the free bytes that lie outside the largest free block."_s}};
}

}  // namespace stowage::ui
