#include "ui/explain/share_list.h"

#include "ui/canvas/brushwork.h"
#include "ui/look/strings.h"
#include "ui/scene/facts.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

constexpr int rowHeight = 44;

QString figureOf(const Account& account, const LiveGroup& share) {
    return shown("{} · {}", formatBytes(share.size), formatPercent(share.size, account.explanation.liveBytes()));
}

class ShareModel : public QAbstractListModel {
public:
    ShareModel(const Explaining& explaining, QObject* parent) : QAbstractListModel(parent) {
        connect(&explaining, &Explaining::accountChanged, this, [this, &explaining] { take(explaining.account()); });
    }

    const Account& account() const { return *m_account; }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : countOf(m_account); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const LiveGroup& share = m_account->shares[index.row()];
        const auto reason = [&] { return shown(describe(m_account->scene->problem(), share)); };
        switch (role) {
        case Qt::DisplayRole: return shown(share.label);
        case Qt::AccessibleDescriptionRole: return figureOf(*m_account, share) + u", "_s + reason();
        case Qt::ToolTipRole:
            return plainTip(shown(share.label) + u'\n' + shown(formatBytesInFull(share.size)) + u'\n' + reason());
        default: return {};
        }
    }

private:
    static int countOf(const std::shared_ptr<const Account>& account) {
        return account ? static_cast<int>(account->shares.size()) : 0;
    }

    // While the rows stay the same in number they are only updated, so that the view keeps its place.
    void take(const std::shared_ptr<const Account>& account) {
        const int count = countOf(account);
        if (count > 0 && count == countOf(m_account)) {
            m_account = account;
            Q_EMIT dataChanged(index(0), index(count - 1));
            return;
        }
        beginResetModel();
        m_account = account;
        endResetModel();
    }

    std::shared_ptr<const Account> m_account;
};

class ShareDelegate : public QStyledItemDelegate {
public:
    ShareDelegate(const Workbench& bench, ShareModel* model)
        : QStyledItemDelegate(model), m_bench(bench), m_model(*model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, m_bench.theme().scaled(rowHeight)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = m_bench.theme();
        const Account& account = m_model.account();
        const Problem& problem = account.scene->problem();
        const LiveGroup& share = account.shares[index.row()];
        const ItemId first = share.members.front().item;
        const bool selected = m_bench.selection.contains(problem.items[first].origin) &&
                              m_bench.selection.contains(problem.items[share.members.back().item].origin);
        painter->save();
        paintRowBacking(*painter, option, selected, theme);

        const QRectF area = QRectF(option.rect).adjusted(9, 2, -9, -2);
        QRectF line(area.topLeft(), QSizeF(area.width(), theme.scaled(19)));
        const QString figure = figureOf(account, share);
        painter->setFont(theme.smallFont);
        painter->setPen(theme.muted);
        drawFitted(*painter, line, Qt::AlignRight, figure);
        drawFitted(*painter, {area.left(), line.bottom() + 6, area.width(), area.bottom() - line.bottom() - 6},
                   Qt::AlignLeft, shown(describe(problem, share)));

        line.setWidth(line.width() - painter->fontMetrics().horizontalAdvance(figure) - 8);
        painter->setFont(theme.font);
        painter->setPen(theme.text);
        drawFitted(*painter, line, Qt::AlignLeft,
                   shown(account.listing == GroupBy::Tensor ? shortName(share.label) : share.label));

        const Colouring& colouring = account.scene->colouring();
        const double part = static_cast<double>(share.size) / static_cast<double>(account.explanation.liveBytes());
        painter->setPen(Qt::NoPen);
        painter->setBrush(colourOf(colouring.legend[colouring.entries[first]].swatch, theme));
        painter->drawRoundedRect(QRectF(area.left(), line.bottom(), std::max(area.width() * part, 5.0), 5), 2.5, 2.5);
        painter->restore();
    }

private:
    const Workbench& m_bench;
    const ShareModel& m_model;
};

}  // namespace

ShareList::ShareList(Workbench& bench) : m_bench(bench) {
    auto* shares = new ShareModel(bench.explaining, this);
    setAccessibleName(u"Live here"_s);
    setModel(shares);
    setItemDelegate(new ShareDelegate(bench, shares));
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, &ShareList::selectMembers);
    connect(this, &QListView::activated, this, &ShareList::selectMembers);
    connect(&bench.selection, &Selection::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&bench.appearance, &Appearance::changed, this, &QListView::doItemsLayout);
}

QSize ShareList::minimumSizeHint() const {
    return {0, m_bench.theme().scaled(rowHeight)};
}

void ShareList::selectMembers(const QModelIndex& index) {
    const Account& account = *m_bench.explaining.account();
    std::vector<ItemId> items;
    for (const LiveBlock& presence : account.shares[index.row()].members) items.push_back(presence.item);
    m_bench.selection.setItems(account.scene->problem(), items);
}

}  // namespace stowage::ui
