#include "ui/canvas/paint_helpers.h"

#include "ui/look/strings.h"
#include "ui/scene/short_labels.h"

#include <QRegularExpression>
#include <QStyleOptionViewItem>

#include <cmath>

namespace stowage::ui {
namespace {

constexpr double tagMargin = 4;

}  // namespace

QRectF toQRect(const PixelRect& rect) {
    return {rect.left, rect.top, rect.width(), rect.height()};
}

QRectF cutTo(const PixelRect& rect, const PixelRect& bounds) {
    const PixelRect cut{std::max(rect.left, bounds.left), std::max(rect.top, bounds.top),
                        std::min(rect.right, bounds.right), std::min(rect.bottom, bounds.bottom)};
    return cut.width() > 0 && cut.height() > 0 ? toQRect(cut) : QRectF();
}

QColor colourOf(Swatch swatch, const Theme& theme) {
    switch (swatch.scale) {
    case Swatch::Scale::Categories: return theme.categories[swatch.index];
    case Swatch::Scale::Ramp: return theme.ramp[swatch.index];
    case Swatch::Scale::Free: return mixed(theme.card, theme.other, 0.35);
    case Swatch::Scale::Other: break;
    }
    return theme.other;
}

FlatFiller::FlatFiller(QPainter& painter) : m_painter(painter) {
    auto* image = dynamic_cast<QImage*>(painter.device());
    const bool holdsQRgb =
        image && (image->format() == QImage::Format_RGB32 || image->format() == QImage::Format_ARGB32_Premultiplied);
    if (!holdsQRgb || !painter.worldTransform().isIdentity() || painter.opacity() < 1) return;
    m_ratio = qRound(image->devicePixelRatio());
    if (m_ratio != image->devicePixelRatio()) return;
    m_pixels = reinterpret_cast<QRgb*>(image->bits());
    m_bounds = image->rect();
}

void FlatFiller::fill(const QRect& rect, QRgb colour) {
    if (!m_pixels) {
        m_painter.fillRect(rect, QColor(colour));
        return;
    }
    const QRect area = QRect(rect.topLeft() * m_ratio, rect.size() * m_ratio) & m_bounds;
    if (area.isEmpty()) return;
    const std::ptrdiff_t stride = m_bounds.width();
    QRgb* const corner = m_pixels + area.top() * stride + area.left();
    // Most slivers are one pixel wide, and a call for each row would cost more than its pixel.
    if (area.width() == 1) {
        for (std::ptrdiff_t row = 0; row < area.height(); ++row) corner[row * stride] = colour;
        return;
    }
    std::fill_n(corner, area.width(), colour);
    for (std::ptrdiff_t row = 1; row < area.height(); ++row) std::copy_n(corner, area.width(), corner + row * stride);
}

void drawRule(QPainter& painter, double left, double right, double y, const QColor& colour, Qt::PenStyle style) {
    // This uses fills, since an antialiased line across the plot costs as much as a hundred boxes.
    const int end = qRound(right);
    const int dash = style == Qt::DashLine ? 5 : end;
    for (int x = qRound(left); x < end; x += dash + 3)
        painter.fillRect(x, qRound(y) - 1, std::min(dash, end - x), 1, colour);
}

void drawHatching(QPainter& painter, const QRectF& rect, const QColor& colour, double spacing) {
    QList<QLineF> lines;  // The lines lie on the diagonals x + y = sum, so that neighbouring areas line up.
    const double firstSum = std::ceil((rect.left() + rect.top()) / spacing) * spacing;
    for (int line = 0; firstSum + line * spacing < rect.right() + rect.bottom(); ++line) {
        const double sum = firstSum + line * spacing;
        const double from = std::max(rect.left(), sum - rect.bottom());
        const double to = std::min(rect.right(), sum - rect.top());
        lines.append({from, sum - from, to, sum - to});
    }
    painter.setPen(QPen(colour, 1, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(lines);
}

void drawFitted(QPainter& painter, const QRectF& rect, Qt::Alignment alignment, const QString& text,
                Qt::TextElideMode mode) {
    const QFontMetricsF metrics(painter.font());
    double width = metrics.horizontalAdvance(text);
    QString fitted = text;
    if (width > rect.width()) {
        fitted = metrics.elidedText(text, mode, rect.width());
        if (fitted.size() < 4) return;
        width = metrics.horizontalAdvance(fitted);
    }
    double x = rect.left();
    if (alignment.testFlag(Qt::AlignRight)) x = rect.right() - width;
    if (alignment.testFlag(Qt::AlignHCenter)) x = rect.center().x() - width / 2;
    const double top = alignment.testFlag(Qt::AlignTop) ? rect.top() : rect.center().y() - metrics.height() / 2;
    painter.drawText(QPointF(x, std::round(top + metrics.ascent())), fitted);
}

QString fittedName(const QFontMetricsF& metrics, const QString& label, double width) {
    const auto fits = [&](const QString& text) { return metrics.horizontalAdvance(text) <= width; };
    if (fits(label)) return label;
    if (!label.contains(u'/')) {
        const QString elided = metrics.elidedText(label, Qt::ElideMiddle, width);
        return elided.size() < 4 ? label : elided;
    }
    QString brief;
    for (const std::size_t letters : {6U, 4U, 3U, 2U, 1U}) {
        brief = QString::fromStdString(abbreviated(label.toStdString(), letters));
        if (fits(brief)) return brief;
    }
    static const QRegularExpression number(uR"((?<=[_.])\d)"_s);
    const qsizetype start = brief.indexOf(number);
    return start > 0 ? u'…' + brief.mid(start) : brief;
}

double wrappedHeight(const QFont& font, const QString& text, double width) {
    return std::ceil(QFontMetricsF(font).boundingRect({0, 0, width, 0}, Qt::TextWordWrap, text).height());
}

void drawNoteAt(QPainter& painter, QPointF pointer, const PixelRect& plot, const QString& text, bool refused,
                const Theme& theme) {
    painter.setFont(theme.strongFont);
    QRectF note(pointer + QPointF(16, -34),
                (tagSize(painter, text) + QSizeF(8, 6)).boundedTo({plot.right, plot.bottom}));
    note.moveLeft(std::clamp(note.left(), 0.0, plot.right - note.width()));
    note.moveTop(std::clamp(note.top(), 0.0, plot.bottom - note.height()));
    drawTag(painter, note, text, theme.card, refused ? theme.bad : theme.text);
}

void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option, bool chosen, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    const bool byKeyboard = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    if (!chosen && !byKeyboard && !option.state.testFlag(QStyle::State_MouseOver)) return;
    painter.setPen(byKeyboard ? QPen(theme.accent) : QPen(Qt::NoPen));
    painter.setBrush(chosen ? theme.selected : theme.window);
    painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

QSizeF tagSize(const QPainter& painter, const QString& text) {
    const QFontMetricsF metrics(painter.font());
    return {std::ceil(metrics.horizontalAdvance(text)) + 2 * tagMargin, std::ceil(metrics.height()) + 1};
}

void drawTag(QPainter& painter, const QRectF& rect, const QString& text, const QColor& ink, const QColor& background) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(background);
    painter.drawRoundedRect(rect, 3, 3);
    painter.setPen(ink);
    drawFitted(painter, rect.adjusted(tagMargin, 0, -tagMargin, 0), Qt::AlignCenter, text);
}

}  // namespace stowage::ui
