#pragma once

#include <QList>

class QAction;
class QMenu;
class QWidget;

namespace stowage::ui {

struct StartChoices {
    QList<QAction*> commands;  // These become buttons. The first is the main one.
    QList<QAction*> lessons;
    QList<QAction*> recent;
    const QMenu& samples;  // It has a submenu for each group.
};

// Makes the page that shows until a file is opened. An action's tooltip is the line that says what it shows.
QWidget* makeStartPage(const StartChoices& choices);

}  // namespace stowage::ui
