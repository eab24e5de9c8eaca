#include "ui/canvas/tail_painter.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QPainter>

namespace stowage::ui {
namespace {

QRectF visiblePartOf(const TailBand& band, const Viewport& viewport) {
    const PixelRect whole{viewport.xOf(0.0), viewport.yOf(ArenaId{}, band.offset + band.size),
                          viewport.xOf(viewport.world.steps), viewport.yOf(ArenaId{}, band.offset)};
    return cutTo(whole, viewport.plot);
}

}  // namespace

QColor colourOf(TailUse use, const Theme& theme) {
    const QColor hue =
        use == TailUse::Bookkeeping ? theme.other : theme.ramp[theme.ramp.size() - 2 * static_cast<qsizetype>(use) + 1];
    return mixed(hue, theme.card, 0.4);
}

void paintTail(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    painter.setFont(theme.smallFont);
    for (const TailBand& band : scene.tailBands()) {
        const QRectF rect = visiblePartOf(band, viewport);
        if (rect.isNull()) continue;
        if (band.use) {
            painter.fillRect(rect, colourOf(*band.use, theme));
        } else {
            drawHatching(painter, rect, theme.border, 7);
        }
        if (rect.height() < theme.smallFont.pixelSize() + 1) continue;
        painter.setPen(theme.text);
        drawFitted(painter, rect, Qt::AlignHCenter, uiText("{} · {}", band.title(), formatBytes(band.size)));
    }
}

const TailBand* tailBandAt(const Scene& scene, const Viewport& viewport, QPointF position) {
    const auto holdsPosition = [&](const TailBand& band) { return visiblePartOf(band, viewport).contains(position); };
    const auto band = std::ranges::find_if(scene.tailBands(), holdsPosition);
    return band == scene.tailBands().end() ? nullptr : &*band;
}

}  // namespace stowage::ui
