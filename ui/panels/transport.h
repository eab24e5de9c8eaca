#pragma once

#include "ui/look/strings.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QSlider;

namespace stowage::ui {

// Steps, plays and scrubs through the positions 0 to last, in both directions. Its keys work while it is visible.
class Transport : public QWidget {
    Q_OBJECT

public:
    // `beat` is how many milliseconds a position lasts at ordinary speed.
    Transport(const QString& name, int tick);

    int position() const;
    int last() const;
    void setPosition(int position);
    void pauseAt(int position);
    void playUntil(int goal);

    // Quietly, and it stops playing.
    void reset(int last, int position);

    // Lets the present position last at least this long, at ordinary speed.
    void dwell(int milliseconds);
    double speed() const;

    // For a menu.
    const QList<QAction*>& commands() const { return m_commands; }

signals:
    void moved(int position, int previous);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void pause();
    void advance();

    int m_beat;
    QSlider* m_slider;
    QComboBox* m_speed;
    QAction* m_play = nullptr;
    QList<QAction*> m_commands;
    QTimer m_clock;
    int m_previous = 0;
    int m_goal = 0;
};

}  // namespace stowage::ui
