#include "ui/canvas/motion.h"

#include "core/explain/difference.h"

#include <cmath>

namespace stowage::ui {

Motion::Motion() {
    setStartValue(0.0);
    setEndValue(1.0);
    setEasingCurve(QEasingCurve::OutCubic);
    connect(this, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { m_share = share.toDouble(); });
}

void Motion::begin(const Scene& from, const Viewport& viewport, const Displacement& shown, const Scene& to,
                   int milliseconds) {
    IdVector<ItemId, std::optional<PixelRect>> starts;
    const bool few = std::max(from.problem().items.size(), to.problem().items.size()) <= mostBoxes;
    if (few && milliseconds > 0) {
        const Difference difference = differenceOf(from.solution(), to.solution());
        for (const auto old : difference.after.counterparts)
            starts.append(old ? shown(*old, viewport.rectOf(from.boxOf(*old))) : std::nullopt);
    }
    stop();
    m_starts = std::move(starts);
    if (m_starts.empty()) return;
    m_share = 0;
    setDuration(milliseconds);
    start();
}

PixelRect Motion::rectOf(ItemId item, const PixelRect& planned) const {
    if (!isRunning() || !m_starts[item]) return planned;
    const PixelRect& from = *m_starts[item];
    return {std::lerp(from.left, planned.left, m_share), std::lerp(from.top, planned.top, m_share),
            std::lerp(from.right, planned.right, m_share), std::lerp(from.bottom, planned.bottom, m_share)};
}

}  // namespace stowage::ui
