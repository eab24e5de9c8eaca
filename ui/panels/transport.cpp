#include "ui/panels/transport.h"

#include "ui/look/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace stowage::ui {

Transport::Transport(const QString& name, int interval)
    : m_interval(interval), m_slider(new QSlider(Qt::Horizontal)), m_speed(makeComboBox(u"Speed"_s)) {
    setAccessibleName(name);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    const auto add = [&](const QString& icon, const QString& text, const QKeySequence& key,
                         const std::function<void()>& act) {
        auto* action = new QAction(QIcon(u":/icons/%1.svg"_s.arg(icon)), text, this);
        action->setShortcut(key);
        action->setToolTip(u"%1  (%2)"_s.arg(text, key.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, act);
        QToolButton* button = makeButton(action);
        button->setIconSize({12, 12});
        button->setAutoRepeat(key == Qt::Key_Comma || key == Qt::Key_Period);
        layout->addWidget(button, 0, Qt::AlignVCenter);
        return m_commands.emplace_back(action);
    };
    add(u"to-start"_s, u"To the Start"_s, Qt::Key_Less, [this] { pauseAt(0); });
    add(u"chevron-left"_s, u"Step Back"_s, Qt::Key_Comma, [this] { pauseAt(position() - 1); });
    m_play = add(u"play"_s, u"Play or Pause"_s, Qt::Key_R, [this] {
        if (m_clock.isActive()) {
            pause();
        } else {
            playUntil(last());
        }
    });
    add(u"chevron-right"_s, u"Step Forward"_s, Qt::Key_Period,
        [this] { pauseAt(position() == last() ? 0 : position() + 1); });
    add(u"to-end"_s, u"To the End"_s, Qt::Key_Greater, [this] { pauseAt(last()); });

    m_slider->setAccessibleName(u"Position"_s);
    m_slider->setMinimumWidth(70);
    setKind(m_speed, u"flat"_s);
    for (const double factor : {0.5, 1.0, 2.0, 4.0, 16.0}) m_speed->addItem(u"%1×"_s.arg(factor), factor);
    m_speed->setCurrentIndex(1);
    m_speed->setToolTip(u"Speed"_s);
    layout->addSpacing(6);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_speed, 0, Qt::AlignVCenter);

    connect(&m_clock, &QTimer::timeout, this, &Transport::advance);
    connect(m_slider, &QSlider::sliderPressed, this, [this] { pause(); });
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int value) { Q_EMIT moved(value, std::exchange(m_previous, value)); });
}

void Transport::pauseAt(int position) {
    pause();
    setPosition(position);
}

void Transport::reset(int last, int position) {
    const QSignalBlocker blocker(m_slider);
    pause();
    m_slider->setRange(0, last);
    m_slider->setPageStep(std::max(last / 10, 1));
    m_slider->setValue(position);
    m_previous = m_slider->value();
}

double Transport::speed() const {
    return m_speed->currentData().toDouble();
}

void Transport::holdPosition(int milliseconds) {
    if (m_clock.isActive()) m_clock.start(qRound(std::max(milliseconds, m_interval) / speed()));
}

void Transport::pause() {
    m_clock.stop();
    m_play->setIcon(QIcon(u":/icons/play.svg"_s));
}

void Transport::playUntil(int goal) {
    m_goal = goal;
    m_play->setIcon(QIcon(u":/icons/pause.svg"_s));
    m_clock.start(qRound(m_interval / speed()));
    setPosition(position() == last() ? 0 : position() + 1);
    if (position() >= m_goal) pause();
}

void Transport::advance() {
    holdPosition(0);
    setPosition(position() + 1);
    if (position() >= m_goal) pause();
}

}  // namespace stowage::ui
