#pragma once

#include "ui/look/theme.h"

#include <QObject>

class QSettings;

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

    void setMotion(bool motion);
    void setDark(bool dark);
    void setLargeText(bool large);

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
    Theme m_theme;
};

}  // namespace stowage::ui
