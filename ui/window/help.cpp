#include "ui/window/help.h"

#include "ui/look/widgets.h"
#include "ui/window/tab_table.h"

#include <QDialog>
#include <QGridLayout>
#include <QMenu>
#include <QMessageBox>

namespace stowage::ui {
namespace {

struct KeyGroup {
    const char* title;
    std::vector<std::pair<std::string, std::string>> keys;
};

std::vector<KeyGroup> keyGroups() {
    return {
        {"Looking",
         {{"Wheel, + and −", "Zoom"},
          {"Shift+wheel", "Zoom offsets only"},
          {"Ctrl+wheel", "Zoom steps only"},
          {"Drag the background", "Pan"},
          {"Middle drag, PgUp PgDn", "Pan"},
          {"F", "Fit everything"},
          {"P, O", "Go to the peak, to the next out of memory"},
          {"G, click the background", "Look into any step"},
          {"Shift+drag in the curve", "Plan a range of a trace"},
          {"T, I", "Show or fold the table, the details"},
          {"F11", "Present"},
          {"Right click, Menu key", "Everything that can be done here"},
          {fmt::format("Ctrl+1 to {}", tabTypes().size()),
           fmt::format("The tabs, from {} to {}", tabTypes().front().title, tabTypes().back().title)},
          {"[ and ]", "Previous and next planner"},
          {"L", "Search longer, or stop searching"}}},
        {"Selecting",
         {{"Click", "Select a tensor"},
          {"Ctrl+click", "Add or remove one"},
          {"Shift+drag", "Select an area"},
          {"↑ ↓", "Previous and next tensor"},
          {"Ctrl+F", "Find by name, function or offset"},
          {"F3", "Next match"},
          {"Esc", "Select nothing"}}},
        {"Editing",
         {{"Drag an end, the body, the top", "Change lifetime or size"},
          {"Ctrl+drag a box, Ctrl+P", "Pin"},
          {"Ctrl+drag elsewhere, Ctrl+T", "Add a tensor"},
          {"← →", "Shift by a step"},
          {"Ctrl+← →", "Move the first step"},
          {"Shift+← →", "Move the last step"},
          {"Enter, F2", "Type a size, a name"},
          {"Alt+C, Alt+R", "Type a capacity, a reserve"},
          {"D, then ↑ ↓", "Change a dimension"},
          {"Ctrl+D, Del", "Duplicate, delete"},
          {"Esc", "Cancel a drag"}}},
        {"In the graph",
         {{"← →", "Previous and next operator"},
          {"↑ ↓", "Through its tensors"},
          {"Drag an operator, Ctrl+← →", "Move it to another step"},
          {"Shift+drag to an operator", "Connect or disconnect"},
          {"Space, M", "Unfold a module, fold or unfold all"},
          {"Shift+← →", "Pan"}}},
        {"Replaying",
         {{". and ,  or → ←", "Step forward and back"},
          {"R", "Play or pause"},
          {"Shift+R", "Replay the best greedy planner"},
          {"Shift+P", "Predict each step"},
          {"Enter", "Type a request for an allocator"},
          {"< and >", "To the start and the end"}}},
        {"In a lesson", {{"N, B", "Next page, back"}}},
        {"Files",
         {{"Ctrl+O, Ctrl+S", "Open, save"}, {"Ctrl+E", "Export the plan"}, {"Ctrl+Shift+E", "Export a figure"}}},
    };
}

void showKeys(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(u"Keys and Mouse"_s);
    auto* grid = new QGridLayout(dialog);
    grid->setContentsMargins(20, 8, 20, 16);
    grid->setHorizontalSpacing(20);
    grid->setVerticalSpacing(4);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    std::array<int, 2> rows{};
    for (const KeyGroup& group : keyGroups()) {
        const int side = rows[1] < rows[0] ? 1 : 0;
        int& row = rows[side];
        grid->setRowMinimumHeight(row++, 8);
        grid->addWidget(makeLabel(uiText(group.title), u"heading"_s), row++, 2 * side);
        for (const auto& [key, effect] : group.keys) {
            grid->addWidget(makeLabel(uiText(key), u"link"_s), row, 2 * side);
            grid->addWidget(makeLabel(uiText(effect)), row++, 2 * side + 1);
        }
    }
    dialog->open();
}

}  // namespace

QMenu* makeHelpMenu(QWidget* window) {
    auto* menu = new QMenu(u"&Help"_s, window);
    menu->addAction(u"&Keys and Mouse"_s, window, [window] { showKeys(window); })
        ->setShortcuts({Qt::Key_Question, Qt::Key_F1});
    const QString about =
        uiText("Stowage " STOWAGE_VERSION) + u"\n\nA workbench for planning the memory of ML models."_s;
    menu->addAction(u"&About Stowage"_s, window, [=] { QMessageBox::about(window, u"About Stowage"_s, about); });
    return menu;
}

}  // namespace stowage::ui
