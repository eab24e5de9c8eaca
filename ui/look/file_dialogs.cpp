#include "ui/look/file_dialogs.h"

#include "core/io/import.h"
#include "ui/look/strings.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

namespace stowage::ui {
namespace {

constexpr auto folderKey = "files/folder"_L1;

QFileDialog* makeDialog(QWidget* parent, QSettings& settings, const QString& title, const PathReceiver& receive) {
    auto* dialog = new QFileDialog(parent, title, settings.value(folderKey).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [&settings, receive](const QString& path) {
        settings.setValue(folderKey, QFileInfo(path).absolutePath());
        receive(path);
    });
    return dialog;
}

}  // namespace

void askPathToOpen(QWidget* parent, QSettings& settings, const PathReceiver& receive) {
    QStringList patterns;
    for (const std::string_view ending : readableEndings()) patterns << uiText("*.{}", ending);
    QFileDialog* dialog = makeDialog(parent, settings, u"Open"_s, receive);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters(
        {u"Models, traces, documents and plans (%1)"_s.arg(patterns.join(u' ')), u"All files (*)"_s});
    dialog->open();
}

void askPathToWrite(QWidget* parent, QSettings& settings, const QString& title, const QString& stem,
                    const QList<FileKind>& kinds, const PathReceiver& receive) {
    QStringList filters;
    for (const FileKind& kind : kinds) filters << u"%1 (*%2)"_s.arg(kind.title, kind.ending);
    QFileDialog* dialog = makeDialog(parent, settings, title, receive);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(kinds.front().ending);
    dialog->selectFile(QString(stem).replace(QRegularExpression(uR"([/\\:*?"<>|])"_s), u"_"_s) + kinds.front().ending);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [=](const QString& filter) {
        dialog->setDefaultSuffix(kinds.value(filters.indexOf(filter)).ending);
    });
    dialog->open();
}

}  // namespace stowage::ui
