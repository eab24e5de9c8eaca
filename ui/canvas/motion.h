#pragma once

#include "ui/scene/draw_list.h"

#include <QVariantAnimation>

namespace stowage::ui {

// Slides boxes from where they were on screen to where a new plan puts them.
class Motion : public QVariantAnimation {
public:
    // Beyond this many boxes, movement tells nothing and costs frames.
    static constexpr std::size_t mostBoxes = 3000;

    Motion();

    // `shown` says where the old scene's boxes are just now, which in mid-slide is not where they belong.
    void begin(const Scene& from, const Viewport& viewport, const Displacement& shown, const Scene& to,
               int milliseconds);

    bool isRunning() const { return state() == Running; }
    PixelRect rectOf(ItemId item, const PixelRect& planned) const;

private:
    IdVector<ItemId, std::optional<PixelRect>> m_starts;
    double m_share = 1;
};

}  // namespace stowage::ui
