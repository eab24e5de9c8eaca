#include "ui/document/workbench.h"

namespace stowage::ui {

Workbench::Workbench(QSettings& userSettings) : settings(userSettings), appearance(userSettings) {
    QObject::connect(&loader, &Loader::loaded, &session, &Session::open);
    QObject::connect(&session, &Session::opened, &planning, [this](const LoadedFile& file) {
        selection.clear();
        planning.clear();
        planning.follow(session.document(), file.problem);
    });
    QObject::connect(&session, &Session::changed, &planning, [this] { planning.follow(session.document()); });
    QObject::connect(&planning, &Planning::documentUnsound, &session, &Session::retract);
}

}  // namespace stowage::ui
