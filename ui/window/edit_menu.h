#pragma once

#include "ui/document/workbench.h"

#include <QMenu>

namespace stowage::ui {

// The commands that edit tensors, each enabled while it has something to act on.
class EditMenu : public QMenu {
    Q_OBJECT

public:
    EditMenu(Workbench& bench, QAction* undo, QAction* redo, QWidget* window);

    // The commands are off while a tab without tensors is in front.
    void setActive(bool active);

signals:
    void refused(const stowage::Error& error);
    void reported(const QString& message);
    void renameRequested();

private:
    enum class Needs : std::uint8_t { Plan, Selection };

    void add(const QString& text, const QList<QKeySequence>& keys, Needs needs, const std::function<Status()>& command);
    void enableCommands();

    Workbench& m_bench;
    std::vector<std::pair<QAction*, Needs>> m_commands;
    bool m_active = true;
};

}  // namespace stowage::ui
