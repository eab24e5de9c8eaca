#include "ui/canvas/annotation_strip.h"

#include "ui/canvas/axes_painter.h"
#include "ui/look/strings.h"

#include <QMouseEvent>
#include <QToolTip>

namespace stowage::ui {
namespace {

int rowHeight(const Theme& theme) {
    return theme.smallFont.pixelSize() + 6;
}

// Calls `visit` with each annotation in view and its rectangle. If several fall into one pixel, it visits the first.
template <class Visit>
void forEachBand(const Scene& scene, Span steps, const QRectF& area, const Theme& theme, Visit visit) {
    const PixelRect margins = plotWithin(area, theme, false);
    const Viewport view{.steps = steps, .plot = {margins.left, area.top(), margins.right, area.bottom()}};
    const Lifetime visible = view.visibleSteps();
    double top = area.top();
    for (const std::vector<Annotation>& row : scene.annotationRows()) {
        double reached = view.plot.left - 1;
        const auto lastOf = [](const Annotation& annotation) { return annotation.steps.last; };
        for (auto each = std::ranges::lower_bound(row, visible.first, {}, lastOf);
             each != row.end() && each->steps.first <= visible.last; ++each) {
            const double left = view.xOf(each->steps.first);
            const double right = std::max(view.xOf(each->steps.last + 1) - 1, left + 2);
            if (right < reached + 1) continue;
            reached = right;
            visit(*each, cutTo({left, top, right, top + rowHeight(theme) - 2}, view.plot));
        }
        top += rowHeight(theme);
    }
}

}  // namespace

int annotationsHeight(const Scene& scene, const Theme& theme) {
    return static_cast<int>(scene.annotationRows().size()) * rowHeight(theme);
}

void paintAnnotations(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme) {
    painter.setFont(theme.smallFont);
    forEachBand(scene, steps, area, theme, [&](const Annotation& annotation, const QRectF& band) {
        const bool chosen = annotation.steps == scene.problem().document.options.steps;
        painter.fillRect(band, chosen ? theme.accent : mixed(theme.card, theme.accent, 0.16));
        painter.setPen(chosen ? theme.onAccent : theme.text);
        if (band.width() > 24) drawFitted(painter, band.adjusted(4, 0, -3, 0), Qt::AlignLeft, uiText(annotation.name));
    });
}

AnnotationStrip::AnnotationStrip(Workbench& bench, const Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Annotations"_s);
    setCursor(Qt::PointingHandCursor);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &AnnotationStrip::refresh);
    connect(&bench.appearance, &Appearance::changed, this, &AnnotationStrip::refresh);
    refresh();
}

void AnnotationStrip::refresh() {
    const ScenePtr& scene = m_bench.planJob.scene();
    setFixedHeight(scene ? annotationsHeight(*scene, m_bench.theme()) : 0);
    update();
}

const Annotation* AnnotationStrip::annotationAt(QPointF position) const {
    const Annotation* found = nullptr;
    const auto hitTest = [&](const Annotation& annotation, const QRectF& band) {
        if (band.adjusted(-1, -1, 1, 1).contains(position)) found = &annotation;
    };
    const ScenePtr& scene = m_bench.planJob.scene();
    if (scene) forEachBand(*scene, m_camera.steps(), rect(), m_bench.theme(), hitTest);
    return found;
}

bool AnnotationStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const Annotation* annotation = annotationAt(help->pos()))
        text = uiText("{}, {}. Click to plan just these.", annotation->name, formatSteps(annotation->steps));
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void AnnotationStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (const ScenePtr& scene = m_bench.planJob.scene())
        paintAnnotations(painter, *scene, m_camera.steps(), rect(), m_bench.theme());
}

void AnnotationStrip::mousePressEvent(QMouseEvent* event) {
    const Annotation* annotation = annotationAt(event->position());
    if (!annotation) return;
    const bool chosen = annotation->steps == m_bench.session.document().options.steps;
    std::ignore = m_bench.session.chooseSteps(chosen ? std::nullopt : std::optional(annotation->steps));
}

}  // namespace stowage::ui
