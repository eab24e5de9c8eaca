#pragma once

#include "ui/look/theme.h"
#include "ui/scene/viewport.h"

#include <QPainter>

class QStyleOptionViewItem;

// Helpers that all painters share. They cut their own geometry to size, since Qt's SVG writer cannot clip.
namespace stowage::ui {

QRectF toQRect(const PixelRect& rect);

// Drops the fractions of the corner and of the size.
inline QRect toWholeQRect(const PixelRect& rect) {
    const auto whole = [](double pixels) { return static_cast<int>(pixels); };
    return {whole(rect.left), whole(rect.top), whole(rect.width()), whole(rect.height())};
}

// The part of `rect` inside `bounds`, or a null rectangle. It is safe for coordinates far off screen.
QRectF cutTo(const PixelRect& rect, const PixelRect& bounds);

QColor colourOf(Swatch swatch, const Theme& theme);

// Fills whole pixels with opaque colours. Where the painter paints straight onto an image they are written directly,
// which for tens of thousands of slivers is several times quicker.
class FlatFiller {
public:
    explicit FlatFiller(QPainter& painter);
    void fill(const QRect& rect, QRgb colour);

private:
    QPainter& m_painter;
    QRgb* m_pixels = nullptr;
    QRect m_bounds;
    int m_ratio = 1;
};

// Draws a crisp horizontal line, one pixel thick.
void drawRule(QPainter& painter, double left, double right, double y, const QColor& colour,
              Qt::PenStyle style = Qt::SolidLine);

void drawHatching(QPainter& painter, const QRectF& rect, const QColor& colour, double spacing = 5);

// Draws one line in the painter's font, elided to fit. If only a letter or two would be left, it draws nothing.
void drawFitted(QPainter& painter, const QRectF& rect, Qt::Alignment alignment, const QString& text,
                Qt::TextElideMode mode = Qt::ElideRight);

// Shortens a tensor's label to a width, and keeps what is likeliest to tell it from its neighbours: its numbers.
QString fittedName(const QFontMetricsF& metrics, const QString& label, double width);
// Returns the height of text that wraps at a width.
double wrappedHeight(const QFont& font, const QString& text, double width);
// Draws a note beside the pointer and inside the plot, which says what a drag would do or why it is refused.
void drawNoteAt(QPainter& painter, QPointF pointer, const PixelRect& plot, const QString& text, bool refused,
                const Theme& theme);

// Paints the background of a list's row: tinted if it is chosen, and outlined if it has the keyboard focus.
void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option, bool chosen, const Theme& theme);

// A tag is text on a background of its own, so that it can be read over boxes.
QSizeF tagSize(const QPainter& painter, const QString& text);
void drawTag(QPainter& painter, const QRectF& rect, const QString& text, const QColor& ink, const QColor& background);

}  // namespace stowage::ui
