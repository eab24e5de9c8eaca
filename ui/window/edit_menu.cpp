#include "ui/window/edit_menu.h"

#include "ui/look/strings.h"

#include <QClipboard>
#include <QGuiApplication>

namespace stowage::ui {

EditMenu::EditMenu(Workbench& bench, QAction* undo, QAction* redo, QWidget* window)
    : QMenu(u"&Edit"_s, window), m_bench(bench) {
    Editor& editor = bench.editor;
    const auto copy = [&editor] {
        QGuiApplication::clipboard()->setText(editor.copySelection());
        return Status{};
    };
    addActions({undo, redo});
    addSeparator();
    add(u"Cu&t"_s, {QKeySequence::Cut}, Needs::Selection,
        [&editor, copy] { return copy().and_then([&] { return editor.removeSelection(); }); });
    add(u"&Copy"_s, {QKeySequence::Copy}, Needs::Selection, copy);
    add(u"&Paste Rows"_s, {QKeySequence::Paste}, Needs::Plan, [this, &editor] {
        return editor.paste(QGuiApplication::clipboard()->text()).map([this](const QString& report) {
            Q_EMIT reported(report);
        });
    });
    add(u"Select &All"_s, {QKeySequence::SelectAll}, Needs::Plan, [&bench] {
        std::vector<Origin> all;
        for (const Item& item : bench.planJob.scene()->problem().items) all.push_back(item.origin);
        bench.selection.set(std::move(all));
        return Status{};
    });
    addSeparator();
    add(u"Add Te&nsor"_s, {Qt::CTRL | Qt::Key_T, Qt::Key_Insert}, Needs::Plan,
        [&editor] { return editor.addTensor(); });
    add(u"Dup&licate"_s, {Qt::CTRL | Qt::Key_D}, Needs::Selection, [&editor] { return editor.duplicateSelection(); });
    add(u"Rena&me"_s, {Qt::Key_F2}, Needs::Selection, [this] {
        Q_EMIT renameRequested();
        return Status{};
    });
    add(u"P&in or Unpin"_s, {Qt::CTRL | Qt::Key_P}, Needs::Selection, [&editor] { return editor.togglePins(); });
    add(u"&Delete"_s, {Qt::Key_Delete, Qt::Key_Backspace}, Needs::Selection,
        [&editor] { return editor.removeSelection(); });
    connect(&bench.selection, &Selection::changed, this, &EditMenu::enableCommands);
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &EditMenu::enableCommands);
    enableCommands();
}

void EditMenu::setActive(bool active) {
    m_active = active;
    enableCommands();
}

void EditMenu::add(const QString& text, const QList<QKeySequence>& keys, Needs needs,
                   const std::function<Status()>& command) {
    QAction* action = addAction(text, this, [this, command] {
        if (const Status done = command(); !done) Q_EMIT refused(done.error());
    });
    action->setShortcuts(keys);
    m_commands.emplace_back(action, needs);
}

void EditMenu::enableCommands() {
    for (const auto& [action, needs] : m_commands)
        action->setEnabled(m_active && m_bench.planJob.scene() &&
                           (needs == Needs::Plan || !m_bench.selection.all().empty()));
}

}  // namespace stowage::ui
