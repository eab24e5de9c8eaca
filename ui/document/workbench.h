#pragma once

#include "ui/document/advice_job.h"
#include "ui/document/editor.h"
#include "ui/document/explanation_job.h"
#include "ui/document/plan_job.h"
#include "ui/document/selection.h"
#include "ui/document/session.h"
#include "ui/look/appearance.h"

namespace stowage::ui {

// The state that all widgets show, wired so that data flows one way: loader or editor → session → plan job. Widgets
// talk to it and never to each other.
struct Workbench {
    explicit Workbench(QSettings& userSettings);

    QSettings& settings;
    Appearance appearance;
    Session session;
    Selection selection;
    PlanJob planJob;
    ExplanationJob explanationJob{session, planJob};
    AdviceJob adviceJob{session, planJob};
    Loader loader;
    Editor editor{session, selection, planJob};

    // A part of the window appends its own sessions and activities when it is made. They last only as long as the
    // window.
    std::vector<EditSession*> sessions{&session};
    std::vector<Activity*> activities{&loader};

    const Theme& theme() const { return appearance.theme(); }

    // Returns the first of `activities` that is busy, or else the planning.
    Activity& currentActivity();
    bool isBusy() { return currentActivity().isBusy() || explanationJob.isBusy(); }

    // The file must not be a lesson, which no session opens.
    EditSession& sessionFor(const LoadedFile& file) const;
};

}  // namespace stowage::ui
