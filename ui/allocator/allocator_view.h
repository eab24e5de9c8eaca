#pragma once

#include "core/alloc/run.h"
#include "ui/panels/metric_strip.h"

class QPainter;

namespace stowage::ui {

// A view leaves this much room for labels at its left, beside text of the ordinary size.
inline constexpr int rowLabelWidth = 66;

// One position of a run in numbers, words and a picture.
struct RunPicture {
    std::vector<MetricStrip::Entry> measures;
    StepDescription description;
    std::function<void(QPainter&, const QRectF& area, const Theme&)> paint;
};

// The picture of one run, or of several side by side. A position is always one of the first run.
class AllocatorView : public QWidget {
    Q_OBJECT

public:
    // A step of one position either way is animated over `milliseconds`.
    virtual void present(const std::vector<RunPtr>& runs, std::size_t position, int milliseconds) = 0;
    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;

    // The first pictures what is in view. The second pictures the whole space at any position of the same runs.
    virtual RunPicture currentPicture() const = 0;
    virtual RunPicture pictureAt(std::size_t position) const = 0;

signals:
    void allocationClicked(std::size_t request, QPoint position);
    void freeBlockClicked(const stowage::HeapBlock& block);

protected:
    // Returns the allocation that is drawn at a point.
    virtual std::optional<std::size_t> allocationAt(QPointF position) const = 0;
    void contextMenuEvent(QContextMenuEvent* event) override;
};

// An allocation keeps its colour in every view, since the colour follows from its name. Green is kept for what is free.
QColor colourOfRequest(const ScriptRequest& request, const Theme& theme);
QColor colourOfFreeBlock(const Theme& theme);

// Returns the measures that every allocator has, beginning with what is in use.
std::vector<MetricStrip::Entry> measuresOf(const SpaceUsage& usage, const QString& free);

}  // namespace stowage::ui
