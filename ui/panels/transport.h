#pragma once

#include "ui/look/strings.h"

#include <QSlider>
#include <QTimer>

class QComboBox;

namespace stowage::ui {

// Steps, plays and scrubs through the positions 0 to last, in both directions. Its keys work while it is visible.
class Transport : public QWidget {
    Q_OBJECT

public:
    // `interval` is how many milliseconds a position lasts at ordinary speed.
    Transport(const QString& name, int interval);

    int position() const { return m_slider->value(); }
    int last() const { return m_slider->maximum(); }
    void setPosition(int position) { m_slider->setValue(position); }
    void pauseAt(int position);
    void playUntil(int goal);

    // Stops playing and sets a new range, without emitting moved().
    void reset(int last, int position);

    // Lets the present position last at least this long, at ordinary speed.
    void holdPosition(int milliseconds);
    double speed() const;

    const QList<QAction*>& commands() const { return m_commands; }

signals:
    void moved(int position, int previous);

protected:
    void hideEvent(QHideEvent* /*event*/) override { pause(); }

private:
    void pause();
    void advance();

    int m_interval;
    QSlider* m_slider;
    QComboBox* m_speed;
    QAction* m_play = nullptr;
    QList<QAction*> m_commands;
    QTimer m_clock;
    int m_previous = 0;
    int m_goal = 0;
};

}  // namespace stowage::ui
