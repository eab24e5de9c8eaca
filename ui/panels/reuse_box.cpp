#include "ui/panels/reuse_box.h"

#include "core/model/nesting.h"
#include "core/verify/verdict.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"

#include <QAbstractItemView>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

constexpr Keywords<ReuseLevel, 5> explanations{{
    "Every tensor has bytes of its own while it lives. Valid on any runtime",
    "The results of reshape-like operators are their inputs' bytes",
    "Also, element-wise operators overwrite an input that nothing needs afterwards",
    "Also, runs of operators become one kernel, whose inner values need no memory",
    "XNNPACK's narrower in-place rule, and nothing else",
}};

class SavingDelegate : public QStyledItemDelegate {
public:
    SavingDelegate(const Workbench& bench, QObject* parent) : QStyledItemDelegate(parent), m_bench(bench) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, m_bench.theme().scaled(24)});
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QString saving = index.data(ReuseBox::savingRole).toString();
        painter->setPen(index.data(ReuseBox::worthwhileRole).toBool() ? m_bench.theme().good : m_bench.theme().muted);
        drawFitted(*painter, option.rect.adjusted(0, 0, -8, 0), Qt::AlignRight, saving);
    }

private:
    const Workbench& m_bench;
};

Result<Bytes> totalAt(Document document, ReuseLevel level, const PlanContext& context) {
    document.options.reuse = level;
    return solve(std::move(document), context).map(footprintOf);
}

}  // namespace

ReuseBox::ReuseBox(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Reuse"_s);
    setItemDelegate(new SavingDelegate(bench, this));
    for (int row = 0; row < std::ssize(reuseLevelWords.words); ++row) {
        addItem(uiText(reuseLevelWords.words[row]));
        setItemData(row, uiText(explanations.words[row]), Qt::ToolTipRole);
    }
    connect(this, &QComboBox::activated, this, &ReuseBox::choose);
    bench.session.watch(this, [this] { showLevel(); });
    showLevel();
}

void ReuseBox::showLevel() {
    setEnabled(capabilitiesOf(m_bench.session.document()).hasDataFlow);
    setCurrentIndex(static_cast<int>(m_bench.session.document().options.reuseInForce()));
}

void ReuseBox::choose(int row) {
    Options options = m_bench.session.document().options;
    if (options.reuseInForce() == static_cast<ReuseLevel>(row)) return;
    options.reuse = static_cast<ReuseLevel>(row);
    if (const Status done = m_bench.session.perform(u"Change Reuse"_s, {.options = options}); !done)
        showRefusalAt(this, rect().center(), done.error());
    showLevel();
}

void ReuseBox::showPopup() {
    planEachLevel();
    view()->setMinimumWidth(m_bench.theme().scaled(250));
    QComboBox::showPopup();
}

void ReuseBox::hidePopup() {
    m_jobs.cancel();
    QComboBox::hidePopup();
}

void ReuseBox::planEachLevel() {
    m_jobs.cancel();
    for (int row = 0; row < count(); ++row) {
        setItemData(row, u"…"_s, savingRole);
        setItemData(row, false, worthwhileRole);
    }
    m_jobs.start([this, document = m_bench.session.document(), context = m_bench.planJob.context(),
                  rows = count()](const Job& job) mutable {
        context.stop = job.stop();
        const ReuseLevel current = document.options.reuseInForce();
        const Result<Bytes> now = totalAt(document, current, context);
        for (int row = 0; row < rows; ++row) {
            const auto level = static_cast<ReuseLevel>(row);
            const Result<Bytes> total = level == current ? now : totalAt(document, level, context);
            QString text = total ? uiText(formatBytes(*total)) : u"cannot plan"_s;
            if (total && now && level != current) text.prepend(uiText("{} → ", formatByteChange(*total - *now)));
            const bool saves = total && now && isWorthwhile(*now - *total, *now);
            job.post([=, this] {
                setItemData(row, saves, worthwhileRole);
                setItemData(row, text, savingRole);
            });
        }
    });
}

}  // namespace stowage::ui
