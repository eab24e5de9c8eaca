#pragma once

#include <QWidget>

namespace stowage::ui {

// A row of buttons that asks for no room. Where room is short it hides the last ones, so their commands must also be in
// a menu.
class ButtonRow : public QWidget {
public:
    explicit ButtonRow(QList<QWidget*> buttons);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    bool event(QEvent* event) override;

private:
    void placeButtons();

    QList<QWidget*> m_buttons;
};

}  // namespace stowage::ui
