#include "ui/look/appearance.h"

#include "ui/look/layouts.h"
#include "ui/look/strings.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>
#include <QToolTip>
#include <QWidget>

namespace stowage::ui {
namespace {

constexpr auto darkKey = "look/dark"_L1;
constexpr auto largeTextKey = "look/largeText"_L1;
constexpr auto motionKey = "look/motion"_L1;

bool desktopIsDark() {
    return QApplication::palette().window().color().lightness() < 128;
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.card, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.disabled);
    }
    palette.setColor(QPalette::Base, theme.card);
    palette.setColor(QPalette::ToolTipBase, theme.card);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.onAccent);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Link, theme.accentText);
    return palette;
}

}  // namespace

Appearance::Appearance(QSettings& settings)
    : m_settings(settings),
      m_dark(settings.value(darkKey, desktopIsDark()).toBool()),
      m_largeText(settings.value(largeTextKey).toBool()),
      m_motion(settings.value(motionKey, true).toBool()) {
    QApplication::setStyle(u"Fusion"_s);
    apply();
}

void Appearance::setMotion(bool motion) {
    m_settings.setValue(motionKey, motion);
    m_motion = motion;
}

void Appearance::setDark(bool dark) {
    m_settings.setValue(darkKey, dark);
    overrideDark(dark);
}

void Appearance::overrideDark(bool dark) {
    m_dark = dark;
    apply();
}

void Appearance::setLargeText(bool large) {
    m_settings.setValue(largeTextKey, large);
    m_largeText = large;
    apply();
}

void Appearance::setPresenting(bool presenting) {
    if (std::exchange(m_presenting, presenting) != presenting) apply();
}

void Appearance::apply() {
    constexpr int largeTextSize = 16;
    constexpr int presentationTextSize = 18;
    const int usualSize = m_largeText ? largeTextSize : Theme::ordinaryTextSize;
    m_theme = loadTheme(m_dark ? u"dark"_s : u"light"_s, m_presenting ? presentationTextSize : usualSize);
    QApplication::setPalette(paletteOf(m_theme));
    QApplication::setFont(m_theme.font);
    QToolTip::setFont(m_theme.font);
    // Widgets that a style sheet has styled no longer follow the application's font.
    qApp->setStyleSheet(u"* { font-size: %1px; }\n"_s.arg(m_theme.font.pixelSize()) + m_theme.styleSheet);
    Q_EMIT changed();
}

QWidget* unlessPresenting(QLayout* layout, const Appearance& appearance) {
    QWidget* widget = makeWidget(layout);
    QObject::connect(&appearance, &Appearance::changed, widget,
                     [widget, &appearance] { widget->setHidden(appearance.isPresenting()); });
    return widget;
}

}  // namespace stowage::ui
