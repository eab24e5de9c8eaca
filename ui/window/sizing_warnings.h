#pragma once

namespace stowage::ui {

class NoticeBar;
class Session;

// Replaces the warnings that depend on dimensions and given sizes whenever those change, by undo too.
void keepSizingWarningsCurrent(const Session& session, NoticeBar& notices);

}  // namespace stowage::ui
