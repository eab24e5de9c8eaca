#pragma once

#include "ui/scene/viewport.h"

#include <QObject>

namespace stowage::ui {

// Which part of the world is in view. Views that share one camera zoom and pan together.
class Camera : public QObject {
    Q_OBJECT

public:
    Viewport viewportIn(const PixelRect& plot) const { return {m_world, m_steps, m_heights, plot}; }
    const World& world() const { return m_world; }
    Span steps() const { return m_steps; }
    Span heights() const { return m_heights; }

    // An axis that showed everything goes on doing so; one that was zoomed stays where it is.
    void setWorld(World world);
    void fit();

    // The spans are moved or shortened to stay inside the world.
    void show(Span steps, Span heights);

    // Factors above 1 zoom in. The given point stays where it is on screen.
    void zoom(double stepFactor, double heightFactor, double step, double height);

    // The distances are fractions of what is in view.
    void pan(double across, double up);

    // Pans as far as it takes to show the box, and zooms in if the box is too small to see.
    void reveal(const Box& box);

    // Pans if the box is out of view, and never zooms.
    void keepInSight(const Box& box);

    // Shows all heights, and few enough steps around this one to tell them apart.
    void goToStep(Step step);

signals:
    void moved();

private:
    World m_world;
    Span m_steps;
    Span m_heights;
};

}  // namespace stowage::ui
