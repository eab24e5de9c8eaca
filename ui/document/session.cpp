#include "ui/document/session.h"

namespace stowage::ui {

void Session::open(const LoadedFile& file) {
    m_document = file.problem->document;
    m_path = file.path;
    Q_EMIT opened(file);
}

void Session::choosePlanner(std::string_view id) {
    m_document.options.planner = id;
    Q_EMIT changed();
}

}  // namespace stowage::ui
