#pragma once

#include "ui/canvas/figure.h"

#include <QWidget>

namespace stowage::ui {

// What the window's commands ask of whichever view is in front.
class Page : public QWidget {
public:
    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;

    // Also selects what is live there.
    virtual void goToPeak() {}
    virtual void reveal(ItemId /*item*/) {}

    // Of what is in view, if that is ready and up to date.
    virtual std::optional<Figure> figure(QSize size) const = 0;
};

}  // namespace stowage::ui
