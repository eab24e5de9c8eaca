#include "ui/canvas/plan_figure.h"

#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"
#include "ui/canvas/annotation_strip.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/strings.h"

#include <cmath>

namespace stowage::ui {
namespace {

QString totalsOf(const Solution& solution) {
    std::string_view subject = solution.problem().capabilities.hasTrace ? "Static plan" : "Arena";
    if (isRecordedRun(solution)) subject = "Recorded run";
    QStringList parts{uiText("{} {}", subject, formatBytesInFull(footprintOf(solution)))};
    const auto& runtime = solution.problem().runtime;
    if (runtime) parts = {uiText("Arena on {}: {}", printable(runtime->target), describeWholeArena(solution))};
    if (const std::string prediction = describePrediction(solution); !prediction.empty()) parts << uiText(prediction);
    if (solution.lowerBound()) parts << uiText("lower bound {}", formatBytes(*leastMemoryOf(solution)));
    parts << uiText("waste: {}", describeWaste(solution));
    if (verdictOf(solution) != Verdict::NoCapacity) parts << uiText("capacity: {}", describeVerdict(solution));
    if (const std::string_view excludes = notIncluded(solution.problem().document); !excludes.empty())
        parts << uiText("not included: {}", excludes);
    if (runtime)
        parts << uiText(runtime->loads() ? describeExactness(*runtime) : describeRuntimeFailures(*runtime).front());
    return parts.join(u" · "_s);
}

QString captionOf(const FigurePanel& panel) {
    return panel.options.caption.isEmpty() ? totalsOf(panel.scene->solution()) : panel.options.caption;
}

// Cuts a row off the top of `area`, or off its bottom if the height is negative.
QRectF takeRow(QRectF& area, double height) {
    const QRectF row(area.left(), height > 0 ? area.top() : area.bottom() + height, area.width(), std::abs(height));
    area.adjust(0, std::max(height, 0.0), 0, std::min(height, 0.0));
    return row;
}

void paintTitledPlan(QPainter& painter, const FigurePanel& panel, Viewport viewport, QRectF area, double captionHeight,
                     const FigureStyle& style) {
    const Theme& theme = style.theme;
    const Scene& scene = *panel.scene;
    const PaintOptions& options = panel.options;
    const double indent = plotWithin(area, theme, false).left - area.left();
    painter.setFont(theme.headingFont);
    painter.setPen(theme.text);
    if (!panel.title.isEmpty())
        drawFitted(painter, takeRow(area, theme.scaled(26)).adjusted(indent, 0, 0, 0), Qt::AlignLeft, panel.title);
    painter.setFont(theme.font);
    painter.setPen(theme.muted);
    painter.drawText(takeRow(area, captionHeight + 6).adjusted(indent, 3, 0, 0), Qt::TextWordWrap, captionOf(panel));
    if (style.showsLegend)
        paintLegend(painter, scene.colouring(), takeRow(area, -theme.scaled(26)).adjusted(indent, 0, 0, 0), theme);
    paintLiveBytes(painter, scene, viewport.steps, takeRow(area, -48), theme);
    if (const int height = annotationsHeight(scene, theme); height > 0)
        paintAnnotations(painter, scene, viewport.steps, takeRow(area, height), theme);
    viewport.plot = plotWithin(area, theme, scene.problem().capabilities.hasOps);
    paintPlan(painter, scene, viewport, theme, options);
    if (options.overlay) options.overlay(painter, viewport, theme);
}

}  // namespace

Figure planFigure(std::vector<FigurePanel> panels, const Camera& camera, const FigureStyle& style) {
    if (panels.size() == 1) panels.front().title = style.titleOr(panels.front().title);
    const auto paint = [=, panels = std::move(panels), viewport = camera.viewportIn({})](QPainter& painter) {
        const Theme& theme = style.theme;
        QRectF area = withinMargins(style.size);
        // Plans side by side need their own titles, so the user's goes above them.
        if (const QString title = style.titleOr({}); panels.size() > 1 && !title.isEmpty()) {
            painter.setFont(theme.headingFont);
            painter.setPen(theme.text);
            drawFitted(painter, takeRow(area, theme.scaled(32)), Qt::AlignCenter, title);
        }
        area.setWidth(std::floor(area.width() / static_cast<double>(panels.size())));
        // All captions get the same height, so that the plans keep the same scale.
        const double captionWidth = area.right() - plotWithin(area, theme, false).left;
        double captionHeight = 0;
        for (const FigurePanel& panel : panels)
            captionHeight = std::max(captionHeight, wrappedHeight(theme.font, captionOf(panel), captionWidth));
        for (const FigurePanel& panel : panels) {
            paintTitledPlan(painter, panel, viewport, area, captionHeight, style);
            area.translate(area.width(), 0);
        }
    };
    return {style.size, style.theme.card, paint};
}

}  // namespace stowage::ui
