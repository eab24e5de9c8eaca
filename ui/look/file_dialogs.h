#pragma once

#include <QStringList>

#include <functional>

class QSettings;
class QWidget;

// Dialogs that return at once and call back with the path, unless cancelled. They remember the folder.
namespace stowage::ui {

using PathReceiver = std::function<void(const QString&)>;

struct FileKind {
    QString title;
    QString ending;  // The ending includes its dot.
};

void askPathToOpen(QWidget* parent, QSettings& settings, const PathReceiver& receive);

// The file name's ending follows the kind that the user chooses.
void askPathToWrite(QWidget* parent, QSettings& settings, const QString& title, const QString& stem,
                    const QList<FileKind>& kinds, const PathReceiver& receive);

}  // namespace stowage::ui
