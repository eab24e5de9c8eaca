#include "ui/document/workbench.h"

namespace stowage::ui {

Workbench::Workbench(QSettings& userSettings) : settings(userSettings), appearance(userSettings) {
    QObject::connect(&session, &Session::opened, &planJob, [this](const LoadedFile& file) {
        selection.clear();
        planJob.resetColours(session.document());
        planJob.clear();
        planJob.follow(session.document(), std::get<ProblemPtr>(file.content));
    });
    QObject::connect(&session, &Session::changed, &planJob, [this] { planJob.follow(session.document()); });
    QObject::connect(&planJob, &PlanJob::documentInvalid, &session, &Session::discardLastEdit);
}

Activity& Workbench::currentActivity() {
    const auto busy = std::ranges::find_if(activities, &Activity::isBusy);
    return busy == activities.end() ? planJob : **busy;
}

EditSession& Workbench::sessionFor(const LoadedFile& file) const {
    return **std::ranges::find_if(sessions, [&](const EditSession* each) { return each->canOpen(file); });
}

}  // namespace stowage::ui
