#include "ui/canvas/legend.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"
#include "ui/scene/module_groups.h"

#include <QMouseEvent>
#include <QToolTip>

#include <numeric>

namespace stowage::ui {
namespace {

constexpr double swatchRoom = 15;
constexpr double entrySpacing = 12;

QStringList labelsOf(const Colouring& colouring) {
    if (!colouring.showsLegend()) return {};
    std::vector<std::string_view> full;
    full.reserve(colouring.legend.size());
    for (const LegendEntry& entry : colouring.legend) full.emplace_back(entry.label);
    QStringList labels;
    for (const std::string_view label : full) {
        // A source line such as "model.py:42 forward" is cut after its line number.
        const std::size_t afterLine = label.find(' ', std::min(label.find(".py:"), label.size()));
        labels << uiText(colouring.by == ColourBy::Module ? uniqueSuffix(label, full) : label.substr(0, afterLine));
    }
    return labels;
}

// Lays out cells side by side. If room is short, the widest are narrowed first.
std::vector<QRectF> layOutRow(std::span<const double> widths, const QRectF& area) {
    std::vector<double> ascending(widths.begin(), widths.end());
    std::ranges::sort(ascending);
    double room = area.width();
    double most = room;
    for (std::size_t i = 0; i < ascending.size(); ++i) {
        most = room / static_cast<double>(ascending.size() - i);
        if (ascending[i] > most) break;
        room -= ascending[i];
    }
    std::vector<QRectF> cells;
    double left = area.left();
    for (const double width : widths) {
        cells.emplace_back(left, area.top(), std::min(width, most), area.height());
        left = cells.back().right();
    }
    return cells;
}

// Uses two rows if one is too short.
std::vector<QRectF> layOut(const Colouring& colouring, const QRectF& area, const Theme& theme) {
    const QFontMetricsF metrics(theme.smallFont);
    std::vector<double> widths;
    widths.reserve(colouring.legend.size());
    for (const QString& label : labelsOf(colouring))
        widths.push_back(swatchRoom + metrics.horizontalAdvance(label) + entrySpacing + 1);
    if (std::reduce(widths.begin(), widths.end()) <= area.width()) return layOutRow(widths, area);

    const std::size_t half = (widths.size() + 1) / 2;
    const QRectF upper = area.adjusted(0, 0, 0, -area.height() / 2);
    std::vector<QRectF> cells = layOutRow(std::span(widths).first(half), upper);
    std::ranges::copy(layOutRow(std::span(widths).subspan(half), upper.translated(0, upper.height())),
                      std::back_inserter(cells));
    return cells;
}

}  // namespace

void paintLegend(QPainter& painter, const Colouring& colouring, const QRectF& area, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme.smallFont);
    const auto cells = layOut(colouring, area, theme);
    const QStringList labels = labelsOf(colouring);
    for (int i = 0; i < labels.size(); ++i) {
        const QColor fill = colourOf(colouring.legend[i].swatch, theme);
        painter.setPen(mixed(fill, theme.text, 0.2));
        painter.setBrush(fill);
        const QRectF swatch(qRound(cells[i].left()) + 0.5, qRound(cells[i].center().y()) - 5.5, 10, 10);
        painter.drawRoundedRect(swatch, 2, 2);
        painter.setPen(theme.muted);
        const auto mode = colouring.by == ColourBy::Module ? Qt::ElideLeft : Qt::ElideRight;
        drawFitted(painter, cells[i].adjusted(swatchRoom, 0, -entrySpacing, 0), Qt::AlignLeft, labels[i], mode);
    }
}

Legend::Legend(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Legend"_s);
    setFocusPolicy(Qt::TabFocus);
    const auto fitText = [this] { setMinimumHeight(m_bench.theme().scaled(28)); };
    connect(&bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    connect(&bench.planJob, &PlanJob::sceneChanged, this, qOverload<>(&QWidget::update));
}

std::optional<std::size_t> Legend::entryAt(QPointF position) const {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene) return std::nullopt;
    const auto cells = layOut(scene->colouring(), rect(), m_bench.theme());
    const auto cell = std::ranges::find_if(cells, [&](const QRectF& rect) { return rect.contains(position); });
    return cell == cells.end() ? std::nullopt : std::optional<std::size_t>(cell - cells.begin());
}

bool Legend::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const auto entry = entryAt(help->pos()))
        text = uiText("{}: click to select these", m_bench.planJob.scene()->colouring().legend[*entry].label);
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene || scene->problem().items.empty()) return;
    QPainter painter(this);
    paintLegend(painter, scene->colouring(), rect(), m_bench.theme());
    if (!hasFocus()) return;
    const auto cells = layOut(scene->colouring(), rect(), m_bench.theme());
    const QRectF marked = m_current && *m_current < cells.size() ? cells[*m_current] : rect();
    painter.fillRect(QRectF(marked.left(), marked.bottom() - 2, marked.width() - entrySpacing, 2),
                     m_bench.theme().accent);
}

void Legend::mousePressEvent(QMouseEvent* event) {
    if (const auto entry = entryAt(event->position())) select(*entry);
}

void Legend::keyPressEvent(QKeyEvent* event) {
    const ScenePtr& scene = m_bench.planJob.scene();
    const std::size_t count = scene ? labelsOf(scene->colouring()).size() : 0;
    if (count == 0 || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const std::size_t advance = event->key() == Qt::Key_Right ? 1 : count - 1;
    select(m_current ? (*m_current + advance) % count : 0);
}

void Legend::select(std::size_t entry) {
    m_current = entry;
    update();
    const Scene& scene = *m_bench.planJob.scene();
    std::vector<ItemId> items;
    for (const ItemId item : scene.problem().items.ids()) {
        if (scene.colouring().entries[item] == entry) items.push_back(item);
    }
    m_bench.selection.setItems(scene.problem(), items);
}

}  // namespace stowage::ui
