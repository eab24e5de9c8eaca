#pragma once

#include "ui/allocator/script_session.h"

namespace stowage::ui {

// Makes the controls of a buddy space. They change the script or, while the run follows it, the document.
QWidget* makeBuddyControls(ScriptSession& script, Session& document);

}  // namespace stowage::ui
