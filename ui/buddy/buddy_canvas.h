#pragma once

#include "ui/buddy/buddy_painter.h"
#include "ui/canvas/camera.h"
#include "ui/look/appearance.h"

#include <QVariantAnimation>
#include <QWidget>

namespace stowage::ui {

// The tree, the address strip and the free lists of one state, linked by hover and selection. The wheel zooms.
class BuddyCanvas : public QWidget {
    Q_OBJECT

public:
    explicit BuddyCanvas(const Appearance& appearance);

    // A step of one position either way is animated, over `milliseconds`. The view follows the event.
    void present(const std::shared_ptr<const BuddyRun>& run, std::size_t position, int milliseconds);

    BuddyShot shot() const { return {m_run, m_state, m_camera.steps()}; }
    const std::vector<BuddyCell>& cells() const { return m_cells.cells; }
    void fit() { m_camera.fit(); }
    void zoomBy(double factor);

signals:
    void allocationClicked(std::size_t request, QPoint position);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF spaceArea() const;
    double addressAt(double x) const;
    void lookAt(Units address, Units length);
    QString describe(const BuddyCell& cell) const;

    const Appearance& m_appearance;
    std::shared_ptr<const BuddyRun> m_run;
    std::shared_ptr<const BuddyState> m_state;
    std::shared_ptr<const BuddyState>
        m_undone;     // While stepping back: the state whose event is being played in reverse.
    Camera m_camera;  // Its steps are addresses.
    QVariantAnimation m_event;
    BuddyEmphasis m_emphasis;
    BuddyLayout m_cells;  // As last painted.
    std::optional<QPointF> m_press;
    double m_grip = 0;
    bool m_panning = false;
};

}  // namespace stowage::ui
