#include "ui/canvas/figure.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "ui/look/strings.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <ostream>

namespace stowage::ui {
namespace {

constexpr int dotsPerInch = 96;

void paintOn(QPaintDevice& device, const Figure& figure) {
    QPainter painter(&device);
    painter.fillRect(QRect({0, 0}, figure.size), figure.background);
    figure.paint(painter);
}

QByteArray renderSvg(const Figure& figure) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(dotsPerInch);
    svg.setSize(figure.size);
    svg.setViewBox(QRect({0, 0}, figure.size));
    svg.setTitle(u"Memory plan"_s);
    svg.setDescription(u"Drawn by Stowage"_s);
    paintOn(svg, figure);
    // A viewer that lacks the font would pick a serif one. A user's text cannot match, as its quotes are escaped.
    return QString::fromUtf8(buffer.data())
        .replace(QRegularExpression(uR"re(font-family="([^"]*)")re"_s),
                 uR"(font-family="\1, Helvetica, Arial, sans-serif")"_s)
        .toUtf8();
}

QByteArray renderPng(const Figure& figure) {
    constexpr int sharpness = 2;
    QImage image(figure.size * sharpness, QImage::Format_RGB32);
    if (image.isNull()) return {};
    image.setDevicePixelRatio(sharpness);
    paintOn(image, figure);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

QByteArray renderPdf(const Figure& figure) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator(u"Stowage"_s);
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(figure.size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf, figure);
    return buffer.data();
}

constexpr std::array formats{
    FigureFormat{".svg", "Figure as SVG", renderSvg},
    FigureFormat{".png", "Figure as PNG", renderPng},
    FigureFormat{".pdf", "Figure as PDF", renderPdf},
};

}  // namespace

std::span<const FigureFormat> figureFormats() {
    return formats;
}

Result<const FigureFormat*> figureFormatFor(const std::string& path) {
    return formatByEnding(figureFormats(), path);
}

Status writeFigure(const Figure& figure, const std::string& path) {
    return figureFormatFor(path).and_then([&](const FigureFormat* format) -> Status {
        const QByteArray bytes = format->render(figure);
        if (bytes.isEmpty()) return fail("{}: the figure is too large to draw", printable(path));
        return writeFileAtomically(path, [&](std::ostream& out) { out.write(bytes.constData(), bytes.size()); });
    });
}

}  // namespace stowage::ui
