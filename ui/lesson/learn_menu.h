#pragma once

#include "ui/document/workbench.h"

#include <QMenu>

namespace stowage::ui {

// The built-in lessons, in the order of their files' names.
QStringList builtInLessons();

// Lists them, opens a teacher's own, and holds the commands of the lesson that is under way.
QMenu* makeLearnMenu(Workbench& bench, const QList<QAction*>& commands, QWidget* window);

}  // namespace stowage::ui
