#pragma once

#include <QColor>
#include <QFont>
#include <QList>

namespace stowage::ui {

// The colours and fonts that everything is drawn with.
struct Theme {
    QColor window, card, border, track, grid;
    QColor text, muted, disabled;
    QColor accent, accentText, onAccent, selected;
    QColor good, bad, warning, badFill, warningFill;
    QColor peak, boxText, other;
    QList<QColor> categories;  // For things that differ in kind.
    QList<QColor> ramp;        // For things that differ in amount, least first.
    QFont font, smallFont, strongFont, figureFont;
    QString styleSheet;

    // A length that is right beside text of the ordinary size, made right for this theme's text.
    int scaled(int pixels) const { return pixels * font.pixelSize() / ordinaryTextSize; }

    static constexpr int ordinaryTextSize = 13;
};

// "light" or "dark", from resources/themes.
Theme loadTheme(const QString& name, bool largeText = false);

// `share` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, double share);

QColor withAlpha(QColor colour, double alpha);

}  // namespace stowage::ui
