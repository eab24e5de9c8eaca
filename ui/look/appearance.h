#pragma once

#include "ui/look/theme.h"

#include <QObject>

class QLayout;
class QSettings;
class QWidget;

namespace stowage::ui {

// The user's choices of look, remembered between runs and applied to the whole application.
class Appearance : public QObject {
    Q_OBJECT

public:
    explicit Appearance(QSettings& settings);

    const Theme& theme() const { return m_theme; }
    bool isDark() const { return m_dark; }
    bool hasLargeText() const { return m_largeText; }
    bool hasMotion() const { return m_motion; }
    // While presenting, the text is larger still, and the window shows only the picture and what explains it.
    bool isPresenting() const { return m_presenting; }

    void setMotion(bool motion);
    void setDark(bool dark);
    void setLargeText(bool large);
    void setPresenting(bool presenting);

    // Unlike setDark, this does not store the choice.
    void overrideDark(bool dark);

signals:
    void changed();

private:
    void apply();

    QSettings& m_settings;
    bool m_dark;
    bool m_largeText;
    bool m_motion;
    bool m_presenting = false;
    Theme m_theme;
};

// Returns a widget that holds the layout, and hides while the window is presenting.
QWidget* unlessPresenting(QLayout* layout, const Appearance& appearance);

}  // namespace stowage::ui
