#pragma once

#include "ui/document/advising.h"
#include "ui/document/buddy_session.h"
#include "ui/document/editor.h"
#include "ui/document/explaining.h"
#include "ui/document/planning.h"
#include "ui/document/selection.h"
#include "ui/document/session.h"
#include "ui/document/sweeping.h"
#include "ui/look/appearance.h"

namespace stowage::ui {

// The state that all views show, wired so that data flows one way: loader or editor → session → planning. Views talk to
// it and never to each other.
struct Workbench {
    explicit Workbench(QSettings& userSettings);

    QSettings& settings;
    Appearance appearance;
    Session session;
    Selection selection;
    Planning planning;
    Explaining explaining{session, planning};
    Advising advising{session, planning};
    Loader loader;
    Editor editor{session, selection, planning};
    BuddySession buddy{session, planning};
    Sweeping sweeping{session, planning};

    const Theme& theme() const { return appearance.theme(); }

    bool isBusy() const {
        return loader.isBusy() || planning.isBusy() || buddy.isBusy() || sweeping.isBusy() || explaining.isBusy();
    }

    // As the document or as the buddy script, whichever it is. A lesson is the window's to start.
    void open(const LoadedFile& file);
};

}  // namespace stowage::ui
