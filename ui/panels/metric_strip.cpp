#include "ui/panels/metric_strip.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QHelpEvent>
#include <QToolTip>

namespace stowage::ui {
namespace {

constexpr double margin = 14;
constexpr double leastGap = 16;

QString captionOf(const MetricStrip::Entry& entry, bool withDetail = true) {
    return withDetail && !entry.detail.isEmpty() ? entry.caption + u" · "_s + entry.detail : entry.caption;
}

QColor inkOf(MetricStrip::Tone tone, const Theme& theme) {
    if (tone == MetricStrip::Tone::Good) return theme.good;
    return tone == MetricStrip::Tone::Bad ? theme.bad : theme.text;
}

}  // namespace

MetricStrip::MetricStrip(const Appearance& appearance) : m_appearance(appearance) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&appearance, &Appearance::changed, this, &QWidget::updateGeometry);
}

void MetricStrip::setEntries(std::vector<Entry> entries) {
    m_entries = std::move(entries);
    QStringList lines;
    for (const Entry& entry : m_entries) lines << captionOf(entry) + u": "_s + entry.value;
    setAccessibleDescription(lines.join(u'\n'));
    update();
}

QSize MetricStrip::sizeHint() const {
    return {0, m_appearance.theme().scaled(50)};
}

std::vector<double> MetricStrip::widthsIn(const Layout& layout) const {
    const Theme& theme = m_appearance.theme();
    std::vector<double> widths;
    widths.reserve(m_entries.size());
    for (const Entry& entry : m_entries) {
        const QFontMetricsF value(entry.tone == Tone::Remark ? theme.font : layout.valueFont);
        const double caption = QFontMetricsF(theme.smallFont).horizontalAdvance(captionOf(entry, layout.showsDetails));
        widths.push_back(leastGap + 1 + std::max(value.horizontalAdvance(entry.value), caption));
    }
    return widths;
}

// Columns have a common width where there is room, so that they hold still while the numbers change. Where there is
// not, they close up, then the numbers shrink, and last the details go. A remark wraps before that.
MetricStrip::Layout MetricStrip::layOut() const {
    const Theme& theme = m_appearance.theme();
    const double room = width() - margin;
    Layout layout{.valueFont = theme.headingFont};
    std::vector<double> widths = widthsIn(layout);
    const auto sum = [&](double least, bool withRemarks = true) {
        double total = 0;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            if (withRemarks || m_entries[i].tone != Tone::Remark) total += std::max(widths[i], least);
        }
        return total;
    };
    if (sum(0) > room) {
        layout.valueFont = theme.strongFont;
        widths = widthsIn(layout);
    }
    if (sum(0, false) > room) {
        layout.showsDetails = false;
        widths = widthsIn(layout);
    }
    int common = theme.scaled(200);
    while (common > 0 && sum(common) > room) common -= 20;
    double left = margin;
    for (const double natural : widths) {
        const double cell = std::min(std::max<double>(natural, common), width() - left);
        layout.cells.emplace_back(left, 0, cell, height());
        left += cell;
    }
    return layout;
}

bool MetricStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto cells = layOut().cells;
    QString text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].contains(help->pos()))
            text = captionOf(m_entries[i]) + u": "_s + m_entries[i].value + u'\n' + m_entries[i].help;
    }
    QToolTip::showText(help->globalPos(), plainTip(text.trimmed()), this);
    return true;
}

void MetricStrip::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_appearance.theme();
    const Layout layout = layOut();
    QPainter painter(this);
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        const Entry& entry = m_entries[i];
        const QRectF cell = layout.cells[i].adjusted(0, theme.scaled(7), -leastGap, 0);
        const QRectF caption(cell.topLeft(), QSizeF(cell.width(), theme.scaled(16)));
        painter.setFont(theme.smallFont);
        painter.setPen(theme.muted);
        drawFitted(painter, caption, Qt::AlignLeft, captionOf(entry, layout.showsDetails));
        painter.setFont(entry.tone == Tone::Remark ? theme.font : layout.valueFont);
        painter.setPen(isEnabled() ? inkOf(entry.tone, theme) : theme.disabled);
        if (entry.tone == Tone::Remark && painter.fontMetrics().horizontalAdvance(entry.value) > cell.width()) {
            painter.setFont(theme.smallFont);
            painter.drawText(
                QRectF(caption.bottomLeft(), QSizeF(cell.width() + leastGap / 2, 2 * painter.fontMetrics().height()))
                    .translated(0, -1),
                Qt::TextWordWrap, entry.value);
        } else {
            drawFitted(painter, {caption.bottomLeft(), QSizeF(cell.width(), theme.scaled(24))}, Qt::AlignLeft,
                       entry.value);
        }
    }
}

}  // namespace stowage::ui
