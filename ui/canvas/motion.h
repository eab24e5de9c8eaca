#pragma once

#include "ui/scene/draw_list.h"

#include <QVariantAnimation>

namespace stowage::ui {

// Slides boxes from where they were on screen to where a new plan puts them.
class Motion : public QVariantAnimation {
public:
    Motion();

    // `drawnAt` says where the old scene's boxes are drawn now, which during a slide is not their planned place.
    void begin(const Scene& from, const Viewport& viewport, const Displacement& drawnAt, const Scene& to,
               int milliseconds);

    bool isRunning() const { return state() == Running; }
    PixelRect rectOf(ItemId item, const PixelRect& planned) const;

private:
    IdVector<ItemId, std::optional<PixelRect>> m_starts;
    double m_fraction = 1;
};

}  // namespace stowage::ui
