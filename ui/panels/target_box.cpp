#include "ui/panels/target_box.h"

#include "core/explain/target_comparison.h"
#include "core/lower/option_change.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"
#include "ui/look/value_edit.h"

namespace stowage::ui {

// Row 0 stands for no target, and the others follow the table of targets.
TargetBox::TargetBox(Workbench& bench) : PreviewBox(bench, planEachTarget, 390) {
    setAccessibleName(u"Target"_s);
    setMinimumWidth(70);  // That is enough for "none". A target's name comes with fewer controls beside it.
    addItem(u"none"_s);
    setItemData(0, u"The activations alone"_s, detailRole);
    for (const micro::Target& target : micro::targets()) {
        addItem(uiText(target.id));
        setItemData(count() - 1, uiText(target.devices), detailRole);
        setItemData(count() - 1, uiText("{}, checked on {}", target.library->version, target.measuredOn),
                    Qt::ToolTipRole);
    }
    connect(this, &QComboBox::activated, this, &TargetBox::choose);
    bench.session.watch(this, [this] { showTarget(); });
    showTarget();
}

void TargetBox::showTarget() {
    setCurrentText(uiText(bench().session.document().options.target.value_or("none")));
}

void TargetBox::choose(int row) {
    Session& session = bench().session;
    const Document& document = session.committedDocument();
    const auto target = row == 0 ? std::nullopt : std::optional(itemText(row).toStdString());
    if (target == document.options.target) return;
    const Status done = changeOptions(document, withTarget(document.options, target)).and_then([&](Resizing change) {
        return session.perform(u"Change Target"_s, std::move(change.edit));
    });
    if (!done) showRefusalAt(this, rect().center(), done.error());
    showTarget();
}

void TargetBox::planEachTarget(const Document& document, const PlanContext& context, const RowReporter& report) {
    const auto trials = compareTargets(document, TargetPlans::AsLoaded, context).value_or(std::vector<TargetTrial>());
    for (int row = 0; row <= std::ssize(micro::targets()); ++row) {
        if (row == 0 || trials.empty()) {
            report(row, {});
            continue;
        }
        const Solution& solution = trials[row - 1].asLoaded;
        report(row, {uiText(describeWholeArena(solution)), verdictOf(solution) == Verdict::Fits});
    }
}

}  // namespace stowage::ui
