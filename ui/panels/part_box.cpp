#include "ui/panels/part_box.h"

#include "ui/look/strings.h"
#include "ui/look/widgets.h"

#include <QAbstractItemView>
#include <QComboBox>

namespace stowage::ui {
namespace {

// "module_0010.jit_step" becomes "jit_step #10", so that a narrow box shows the function.
std::string titleOf(const std::string& name) {
    constexpr std::string_view prefix = "module_";
    const std::size_t dot = name.find('.');
    if (!name.starts_with(prefix) || dot == std::string::npos) return name;
    const std::size_t digits = std::min(name.find_first_not_of('0', prefix.size()), dot - 1);
    return fmt::format("{} #{}", name.substr(dot + 1), name.substr(digits, dot - digits));
}

void showParts(QComboBox& box, const Document& document) {
    constexpr int widestBox = 240;
    constexpr int listMargin = 40;
    std::vector<ProgramPart> parts = *document.parts;
    std::ranges::stable_sort(parts, std::greater{}, &ProgramPart::size);
    box.clear();
    for (const auto& [name, size] : parts) {
        box.addItem(uiText("{} · {}", printable(titleOf(name)), formatBytes(size)), QString::fromStdString(name));
        if (name == document.options.part()) box.setCurrentIndex(box.count() - 1);
    }
    if (parts.empty()) box.addItem(uiText(printable(document.options.part().value_or(""))));
    box.setEnabled(parts.size() > 1);
    box.setMaximumWidth(widestBox);
    box.view()->setMinimumWidth(box.view()->sizeHintForColumn(0) + listMargin);
}

}  // namespace

QComboBox* makePartBox(Workbench& bench, const OptionSpec& spec) {
    QComboBox* box = makeComboBox(uiText(spec.toolbar->name));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QObject::connect(&bench.session, &Session::opened, box,
                     [&bench, box] { showParts(*box, bench.session.document()); });
    QObject::connect(box, &QComboBox::activated, box, [&bench, box, &spec] {
        const Options& options = bench.session.document().options;
        const std::string chosen = box->currentData().toString().toStdString();
        // The box names the open part until the other one has been read, which may fail or be declined.
        box->setCurrentIndex(box->findData(QString::fromStdString(*options.part())));
        if (chosen == options.part()) return;
        Options overrides;
        overrides.*std::get<TextOption>(spec.type).member = chosen;
        // The pools differ from part to part, so only a budget for all of them is carried over.
        for (const auto budget : {&Options::capacity, &Options::reserve}) {
            if (const auto whole = (options.*budget).find(allPools); whole != (options.*budget).end())
                (overrides.*budget).insert(*whole);
        }
        bench.loader.open(bench.session.path(), overrides);
    });
    return box;
}

}  // namespace stowage::ui
