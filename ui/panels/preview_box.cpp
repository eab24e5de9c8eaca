#include "ui/panels/preview_box.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/strings.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

class PreviewDelegate : public QStyledItemDelegate {
public:
    PreviewDelegate(const Workbench& bench, QObject* parent) : QStyledItemDelegate(parent), m_bench(bench) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, m_bench.theme().scaled(24)});
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const Theme& theme = m_bench.theme();
        const QRect line = option.rect.adjusted(theme.scaled(120), 0, -8, 0);
        painter->setPen(theme.muted);
        drawFitted(*painter, line, Qt::AlignLeft, index.data(PreviewBox::detailRole).toString());
        painter->setPen(index.data(PreviewBox::isGoodRole).toBool() ? theme.good : theme.muted);
        drawFitted(*painter, option.rect.adjusted(0, 0, -8, 0), Qt::AlignRight,
                   index.data(PreviewBox::previewRole).toString());
    }

private:
    const Workbench& m_bench;
};

}  // namespace

PreviewBox::PreviewBox(Workbench& bench, PreviewWork work, int listWidth)
    : m_bench(bench), m_work(work), m_listWidth(listWidth) {
    setItemDelegate(new PreviewDelegate(bench, this));
}

void PreviewBox::showPopup() {
    m_jobs.cancel();
    const auto show = [this](int row, const Preview& preview) {
        setItemData(row, preview.isGood, isGoodRole);
        setItemData(row, preview.text, previewRole);
    };
    for (int row = 0; row < count(); ++row) show(row, {u"…"_s});
    m_jobs.start([show, work = m_work, document = m_bench.session.document(),
                  context = m_bench.planJob.context()](const Job& job) mutable {
        context.stop = job.stop();
        work(document, context, [&](int row, const Preview& preview) { job.post([=] { show(row, preview); }); });
    });
    view()->setMinimumWidth(m_bench.theme().scaled(m_listWidth));
    QComboBox::showPopup();
}

void PreviewBox::hidePopup() {
    m_jobs.cancel();
    QComboBox::hidePopup();
}

}  // namespace stowage::ui
