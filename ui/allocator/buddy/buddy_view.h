#pragma once

#include "ui/allocator/allocator_view.h"
#include "ui/allocator/buddy/buddy_painter.h"
#include "ui/canvas/camera.h"

#include <QVariantAnimation>

namespace stowage::ui {

// The tree, the address strip and the free lists of one state, linked by hover and selection. The wheel zooms.
class BuddyView : public AllocatorView {
    Q_OBJECT

public:
    explicit BuddyView(const Appearance& appearance);

    void present(const std::vector<RunPtr>& runs, std::size_t position, int milliseconds) override;
    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override;
    RunPicture currentPicture() const override;
    RunPicture pictureAt(std::size_t position) const override;

    BuddyFrame frame() const { return {m_run, m_state, m_camera.steps()}; }
    const std::vector<BuddyCell>& cells() const { return m_cells.cells; }

protected:
    std::optional<std::size_t> allocationAt(QPointF position) const override;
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
    std::shared_ptr<const BuddyState> m_undone;  // The state whose moment a step back is playing in reverse.
    Camera m_camera;                             // The camera's steps are addresses.
    QVariantAnimation m_animation;
    BuddyEmphasis m_emphasis;
    BuddyLayout m_cells;  // The cells are as they were last painted.
    std::optional<QPointF> m_press;
    double m_pressedAddress = 0;
    bool m_panning = false;
};

}  // namespace stowage::ui
