#include "ui/panels/reuse_box.h"

#include "core/model/nesting.h"
#include "core/verify/verdict.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"

namespace stowage::ui {
namespace {

constexpr Keywords<ReuseLevel, 5> explanations{{
    "Every tensor has bytes of its own while it lives. Valid on any runtime",
    "The results of reshape-like operators are their inputs' bytes",
    "Also, element-wise operators overwrite an input that nothing needs afterwards",
    "Also, runs of operators become one kernel, whose inner values need no memory",
    "XNNPACK's narrower in-place rule, and nothing else",
}};

Result<Bytes> totalAt(Document document, ReuseLevel level, const PlanContext& context) {
    document.options.reuse = level;
    return solve(std::move(document), context).map(footprintOf);
}

}  // namespace

ReuseBox::ReuseBox(Workbench& bench) : PreviewBox(bench, planEachLevel, 250) {
    setAccessibleName(u"Reuse"_s);
    for (int row = 0; row < std::ssize(reuseLevelWords.words); ++row) {
        addItem(uiText(reuseLevelWords.words[row]));
        setItemData(row, uiText(explanations.words[row]), Qt::ToolTipRole);
    }
    connect(this, &QComboBox::activated, this, &ReuseBox::choose);
    bench.session.watch(this, [this] { showLevel(); });
    showLevel();
}

void ReuseBox::showLevel() {
    setEnabled(capabilitiesOf(bench().session.document()).hasDataFlow);
    setCurrentIndex(static_cast<int>(bench().session.document().options.reuseInForce()));
}

void ReuseBox::choose(int row) {
    Options options = bench().session.document().options;
    if (options.reuseInForce() == static_cast<ReuseLevel>(row)) return;
    options.reuse = static_cast<ReuseLevel>(row);
    if (const Status done = bench().session.perform(u"Change Reuse"_s, {.options = options}); !done)
        showRefusalAt(this, rect().center(), done.error());
    showLevel();
}

void ReuseBox::planEachLevel(const Document& document, const PlanContext& context, const RowReporter& report) {
    const ReuseLevel current = document.options.reuseInForce();
    const Result<Bytes> now = totalAt(document, current, context);
    for (int row = 0; row < std::ssize(reuseLevelWords.words); ++row) {
        const auto level = static_cast<ReuseLevel>(row);
        const Result<Bytes> total = level == current ? now : totalAt(document, level, context);
        QString text = total ? uiText(formatBytes(*total)) : u"cannot plan"_s;
        if (total && now && level != current) text.prepend(uiText("{} → ", formatByteChange(*total - *now)));
        report(row, {text, total && now && isWorthwhile(*now - *total, *now)});
    }
}

}  // namespace stowage::ui
