#include "ui/lesson/learn_menu.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"

#include <QDir>

namespace stowage::ui {

QStringList builtInLessons() {
    QStringList paths;
    for (const QFileInfo& file : QDir(u":/lessons"_s).entryInfoList(QDir::Files, QDir::Name)) paths << file.filePath();
    return paths;
}

QMenu* makeLearnMenu(Workbench& bench, const QList<QAction*>& commands, QWidget* window) {
    auto* menu = new QMenu(u"&Learn"_s, window);
    const auto open = [&bench](const QString& path) { bench.loader.open(path); };
    for (int number = 1; const QString& path : builtInLessons()) {
        if (const auto file = loadFile(path, {}); file && file->lesson)
            menu->addAction(u"&%1  "_s.arg(number++) + plainMenuText(shown(file->lesson->title)), menu,
                            [=] { open(path); });
    }
    menu->addSeparator();
    menu->addAction(u"Open a &Lesson…"_s, menu, [=, &bench] { askPathToOpen(window, bench.settings, open); });
    menu->addSeparator();
    menu->addActions(commands);
    return menu;
}

}  // namespace stowage::ui
