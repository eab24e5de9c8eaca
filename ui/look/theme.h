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
    QList<QColor> categories;  // These tell kinds of things apart.
    QList<QColor> ramp;        // These show amounts, from least to most.
    QFont font, smallFont, strongFont, headingFont;
    QString styleSheet;

    // Scales a length that suits text of the ordinary size to this theme's text.
    int scaled(int pixels) const { return pixels * font.pixelSize() / ordinaryTextSize; }

    static constexpr int ordinaryTextSize = 13;
};

// Loads "light" or "dark" from resources/themes.
Theme loadTheme(const QString& name, int textSize = Theme::ordinaryTextSize);

// Returns the theme for print. Its categories become greys that are as far apart as text on them allows.
Theme inGreyscale(Theme theme);

// The colour that lies `fraction` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, double fraction);

QColor withAlpha(QColor colour, double alpha);

}  // namespace stowage::ui
