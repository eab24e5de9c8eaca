#pragma once

#include "ui/canvas/paint_helpers.h"

#include <functional>

namespace stowage::ui {

// A picture for a slide or a paper, not yet bound to a file format.
struct Figure {
    QSize size;
    QColor background;
    std::function<void(QPainter&)> paint;
};

inline constexpr QSize defaultFigureSize{1280, 720};

// How the user wants figures to look.
struct FigureStyle {
    QSize size = defaultFigureSize;
    Theme theme;
    std::optional<QString> title;  // This replaces a figure's own title. It may be empty.
    bool showsLegend = true;

    QString titleOr(const QString& usual) const { return title.value_or(usual); }
};

inline QRectF withinMargins(QSize figure) {
    return QRectF({0, 0}, figure).adjusted(8, 14, -12, -8);
}

struct FigureFormat {
    std::string_view ending;
    std::string_view title;
    QByteArray (*render)(const Figure&) = nullptr;
};

std::span<const FigureFormat> figureFormats();
Result<const FigureFormat*> figureFormatFor(const std::string& path);

// The ending chooses the format. The file is replaced whole or not at all.
Status writeFigure(const Figure& figure, const std::string& path);

}  // namespace stowage::ui
