#include "ui/document/workbench.h"

namespace stowage::ui {

Workbench::Workbench(QSettings& userSettings) : settings(userSettings), appearance(userSettings) {
    QObject::connect(&session, &Session::opened, &planning, [this](const LoadedFile& file) {
        selection.clear();
        planning.clear();
        planning.resetColours(session.document());
        planning.follow(session.document(), file.problem);
    });
    QObject::connect(&session, &Session::changed, &planning, [this] { planning.follow(session.document()); });
    QObject::connect(&planning, &Planning::documentUnsound, &session, &Session::retract);
}

void Workbench::open(const LoadedFile& file) {
    if (file.script) buddy.open(*file.script, file.path, file.recovered);
    // A script comes with an empty document, which serves if none is open yet.
    if (!file.script || (session.document().name.empty() && !session.hasUnsavedWork()))
        session.open(file.script ? LoadedFile{.problem = file.problem} : file);
}

}  // namespace stowage::ui
