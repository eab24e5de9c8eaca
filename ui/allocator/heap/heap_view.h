#pragma once

#include "ui/allocator/allocator_view.h"
#include "ui/allocator/heap/heap_painter.h"
#include "ui/canvas/camera.h"

#include <QVariantAnimation>

namespace stowage::ui {

// The address strip and the free blocks of any allocator, or the strips of several in step. The wheel zooms.
class HeapView : public AllocatorView {
    Q_OBJECT

public:
    explicit HeapView(const Appearance& appearance);

    void present(const std::vector<RunPtr>& runs, std::size_t position, int milliseconds) override;
    void fit() override { m_camera.fit(); }
    void zoomBy(double factor) override;
    RunPicture currentPicture() const override;
    RunPicture pictureAt(std::size_t position) const override;

    // The chart would give away what is to come. The change shows from the next position on.
    void setShowsChart(bool shows) { m_showsChart = shows; }

    const HeapFrame& frame() const { return m_frame; }
    const std::vector<HeapCell>& cells() const { return m_drawing.cells; }

signals:
    void requestChosen(std::size_t request);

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
    HeapFrame frameAt(std::size_t position) const;
    const HeapCell* cellAt(QPointF position) const;
    const HeapStrip* stripNear(QPointF position) const;
    bool chooseInChart(QPointF position);
    QString describe(const HeapCell& cell) const;

    const Appearance& m_appearance;
    std::vector<RunPtr> m_runs;
    std::optional<std::size_t> m_firstDifference;
    HeapFrame m_frame;
    Camera m_camera;  // The camera's steps are equal parts of a strip.
    QVariantAnimation m_animation;
    HeapEmphasis m_emphasis;
    HeapDrawing m_drawing;  // This is as it was last painted.
    std::optional<QPointF> m_press;
    bool m_showsChart = true;
    bool m_panning = false;
};

}  // namespace stowage::ui
