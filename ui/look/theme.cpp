#include "ui/look/theme.h"

#include "ui/look/strings.h"

#include <QFile>
#include <QFontDatabase>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace stowage::ui {
namespace {

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QList<QColor> colourList(const QJsonValue& names) {
    QList<QColor> colours;
    for (const auto& name : names.toArray()) colours.append(QColor(name.toString()));
    return colours;
}

QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal) {
    QFont font = QFontDatabase::hasFamily(u"Inter"_s) ? QFont(u"Inter"_s)
                                                      : QFontDatabase::systemFont(QFontDatabase::GeneralFont);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    // Shaping would turn "0x10" and "3x3" into products, and is slow for the hundreds of labels in a frame. Qt still
    // shapes the scripts that need it.
    font.setStyleStrategy(static_cast<QFont::StyleStrategy>(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    return font;
}

auto namedColours() {
    return std::to_array<std::pair<QString, QColor Theme::*>>({
        {u"window"_s, &Theme::window},
        {u"card"_s, &Theme::card},
        {u"border"_s, &Theme::border},
        {u"track"_s, &Theme::track},
        {u"grid"_s, &Theme::grid},
        {u"text"_s, &Theme::text},
        {u"muted"_s, &Theme::muted},
        {u"disabled"_s, &Theme::disabled},
        {u"accent"_s, &Theme::accent},
        {u"accentText"_s, &Theme::accentText},
        {u"onAccent"_s, &Theme::onAccent},
        {u"selected"_s, &Theme::selected},
        {u"good"_s, &Theme::good},
        {u"bad"_s, &Theme::bad},
        {u"warning"_s, &Theme::warning},
        {u"badFill"_s, &Theme::badFill},
        {u"warningFill"_s, &Theme::warningFill},
        {u"peak"_s, &Theme::peak},
        {u"boxText"_s, &Theme::boxText},
        {u"other"_s, &Theme::other},
    });
}

}  // namespace

Theme loadTheme(const QString& name, int textSize) {
    const QJsonObject json = QJsonDocument::fromJson(resource(u":/themes/%1.json"_s.arg(name))).object();
    Theme theme;
    theme.styleSheet = QString::fromUtf8(resource(u":/themes/widgets.qss"_s));
    for (const auto& [key, member] : namedColours()) {
        theme.*member = QColor(json[key].toString());
        theme.styleSheet.replace(QRegularExpression(u"@%1\\b"_s.arg(key)), (theme.*member).name());
    }
    theme.categories = colourList(json[u"categories"]);
    theme.ramp = colourList(json[u"ramp"]);

    theme.font = fontOf(textSize);
    theme.smallFont = fontOf(textSize - 2);
    theme.styleSheet.replace(u"@smallSize"_s, u"%1px"_s.arg(theme.smallFont.pixelSize() + 1));
    theme.styleSheet.replace(u"@headlineSize"_s, u"%1px"_s.arg(theme.scaled(15)));
    theme.strongFont = fontOf(theme.font.pixelSize(), QFont::DemiBold);
    theme.headingFont = fontOf(theme.scaled(17), QFont::DemiBold);
    return theme;
}

Theme inGreyscale(Theme theme) {
    const auto makeGrey = [](QColor& colour) { colour = QColor::fromHsv(0, 0, qGray(colour.rgb())); };
    for (const auto& [key, member] : namedColours()) makeGrey(theme.*member);
    std::ranges::for_each(theme.ramp, makeGrey);
    // Neighbours in the list are the most common categories, so light and dark take turns.
    constexpr std::array lightness{0.55, 0.12, 0.36, 0.22, 0.46, 0.05, 0.29, 0.62};
    for (int index = 0; index < theme.categories.size(); ++index)
        theme.categories[index] = mixed(theme.card, theme.text, 0.8 * lightness[index % lightness.size()]);
    return theme;
}

QColor mixed(const QColor& from, const QColor& to, double fraction) {
    const auto between = [fraction](int a, int b) { return qRound(a + (b - a) * fraction); };
    return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

QColor withAlpha(QColor colour, double alpha) {
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

}  // namespace stowage::ui
