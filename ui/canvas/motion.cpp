#include "ui/canvas/motion.h"

#include "core/explain/difference.h"

#include <cmath>

namespace stowage::ui {

Motion::Motion() {
    setStartValue(0.0);
    setEndValue(1.0);
    setEasingCurve(QEasingCurve::OutCubic);
    connect(this, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& fraction) { m_fraction = fraction.toDouble(); });
}

void Motion::begin(const Scene& from, const Viewport& viewport, const Displacement& drawnAt, const Scene& to,
                   int milliseconds) {
    constexpr std::size_t mostBoxes = 3000;  // With more boxes, the movement tells nothing and costs frames.
    IdVector<ItemId, std::optional<PixelRect>> starts;
    const bool few = std::max(from.problem().items.size(), to.problem().items.size()) <= mostBoxes;
    if (few && milliseconds > 0) {
        const Difference difference = differenceOf(from.solution(), to.solution());
        for (const auto old : difference.after.counterparts)
            starts.append(old ? drawnAt(*old, viewport.rectOf(from.boxOf(*old))) : std::nullopt);
    }
    stop();
    m_starts = std::move(starts);
    if (m_starts.empty()) return;
    m_fraction = 0;
    setDuration(milliseconds);
    start();
}

PixelRect Motion::rectOf(ItemId item, const PixelRect& planned) const {
    if (!isRunning() || !m_starts[item]) return planned;
    const PixelRect& from = *m_starts[item];
    return {std::lerp(from.left, planned.left, m_fraction), std::lerp(from.top, planned.top, m_fraction),
            std::lerp(from.right, planned.right, m_fraction), std::lerp(from.bottom, planned.bottom, m_fraction)};
}

}  // namespace stowage::ui
