#pragma once

#include "ui/allocator/script_session.h"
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

// The part of the tab that differs between allocators. A view is given only runs of its own allocator.
class AllocatorView : public QWidget {
    Q_OBJECT

public:
    // Makes the controls that set the allocator up: in the script or, while the run follows it, in the document.
    virtual QWidget* makeControls(ScriptSession& script, Session& document) const = 0;

    // A step of one position either way is animated over `milliseconds`.
    virtual void present(const std::shared_ptr<const ScriptRun>& run, std::size_t position, int milliseconds) = 0;
    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;

    // The first pictures what is in view. The second pictures the whole space at any position of the same run.
    virtual RunPicture currentPicture() const = 0;
    virtual RunPicture pictureAt(std::size_t position) const = 0;

signals:
    void allocationClicked(std::size_t request, QPoint position);
};

// Makes one view for each allocator, in the order of AllocatorConfig.
using AllocatorViews = std::array<AllocatorView*, std::variant_size_v<AllocatorConfig>>;
AllocatorViews makeAllocatorViews(const Appearance& appearance);

}  // namespace stowage::ui
