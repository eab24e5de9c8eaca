#include "ui/panels/metric_strip.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QHelpEvent>
#include <QToolTip>
#include <QtMath>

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

QString textOfNote(const MetricStrip::Entry& note) {
    return note.caption + u": "_s + note.value;
}

const QFont& fontOfNote(const MetricStrip::Entry& note, const Theme& theme) {
    return note.tone == MetricStrip::Tone::Plain ? theme.smallFont : theme.strongFont;
}

}  // namespace

MetricStrip::MetricStrip(const Appearance& appearance) : m_appearance(appearance) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(&appearance, &Appearance::changed, this, &MetricStrip::fitHeight);
    fitHeight();
}

void MetricStrip::setEntries(std::vector<Entry> entries) {
    m_entries = std::move(entries);
    QStringList lines;
    for (const Entry& entry : m_entries) lines << captionOf(entry) + u": "_s + entry.value;
    setAccessibleDescription(lines.join(u'\n'));
    fitHeight();
    update();
}

void MetricStrip::fitHeight() {
    setFixedHeight(qCeil(layOut().height));
}

// A note takes no room in the row of numbers.
std::vector<double> MetricStrip::widthsIn(const Layout& layout) const {
    const QFontMetricsF captions(m_appearance.theme().smallFont);
    const QFontMetricsF values(layout.valueFont);
    std::vector<double> widths;
    for (const Entry& entry : m_entries) {
        if (entry.isNote) continue;
        const double caption = captions.horizontalAdvance(captionOf(entry, layout.showsDetails));
        widths.push_back(leastGap + 1 + std::max(values.horizontalAdvance(entry.value), caption));
    }
    return widths;
}

// Columns have a common width where there is room, so that they hold still while the numbers change. Where there is
// not, they close up, then the numbers shrink, and last the details go.
MetricStrip::Layout MetricStrip::layOut() const {
    const Theme& theme = m_appearance.theme();
    const double room = width() - margin;
    Layout layout{.valueFont = theme.headingFont, .height = 1.0 * theme.scaled(50)};
    std::vector<double> widths = widthsIn(layout);
    const auto sum = [&](double least) {
        double total = 0;
        for (const double natural : widths) total += std::max(natural, least);
        return total;
    };
    if (sum(0) > room) {
        layout.valueFont = theme.strongFont;
        widths = widthsIn(layout);
    }
    if (sum(0) > room) {
        layout.showsDetails = false;
        widths = widthsIn(layout);
    }
    int common = theme.scaled(200);
    while (common > 0 && sum(common) > room) common -= 20;

    double left = margin;
    for (auto natural = widths.begin(); const Entry& entry : m_entries) {
        const double cell = entry.isNote ? 0 : std::min(std::max<double>(*natural++, common), width() - left);
        layout.cells.emplace_back(left, 0, cell, layout.height);
        left += cell;
    }
    layOutNotes(layout);
    return layout;
}

// A note goes beside the one before it if it has room there.
void MetricStrip::layOutNotes(Layout& layout) const {
    const double room = std::max(width() - 2 * margin, 200.0);
    QRectF previous(margin, layout.height, room, 0);
    for (std::size_t i = 0; i < m_entries.size(); ++i) {
        if (!m_entries[i].isNote) continue;
        const QFont& font = fontOfNote(m_entries[i], m_appearance.theme());
        const QString text = textOfNote(m_entries[i]);
        const double natural = QFontMetricsF(font).horizontalAdvance(text) + 2;
        const double height = wrappedHeight(font, text, room);
        QRectF cell(previous.right() + leastGap, previous.top(), natural, std::max(height, previous.height()));
        if (cell.right() > margin + room) cell = {margin, previous.bottom(), std::min(natural, room), height};
        layout.cells[i] = previous = cell;
        layout.height = cell.bottom() + 2;
    }
}

bool MetricStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto areas = cells();
    QString text;
    for (std::size_t i = 0; i < areas.size(); ++i) {
        if (areas[i].contains(help->pos()))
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
        const QColor ink = isEnabled() ? inkOf(entry.tone, theme) : theme.disabled;
        if (entry.isNote) {
            painter.setFont(fontOfNote(entry, theme));
            painter.setPen(ink);
            painter.drawText(layout.cells[i], Qt::TextWordWrap | Qt::AlignVCenter, textOfNote(entry));
            continue;
        }
        const QRectF cell = layout.cells[i].adjusted(0, theme.scaled(7), -leastGap, 0);
        const QRectF caption(cell.topLeft(), QSizeF(cell.width(), theme.scaled(16)));
        painter.setFont(theme.smallFont);
        painter.setPen(theme.muted);
        drawFitted(painter, caption, Qt::AlignLeft, captionOf(entry, layout.showsDetails));
        painter.setFont(layout.valueFont);
        painter.setPen(ink);
        drawFitted(painter, {caption.bottomLeft(), QSizeF(cell.width(), theme.scaled(24))}, Qt::AlignLeft, entry.value);
    }
}

}  // namespace stowage::ui
