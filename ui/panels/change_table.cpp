#include "ui/panels/change_table.h"

#include "ui/look/strings.h"
#include "ui/look/widgets.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {

class ChangeTable::Model : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Name, Before, After, Growth, ColumnCount };

    Model(const Appearance& appearance, QObject* parent) : QAbstractTableModel(parent), m_appearance(appearance) {}

    void setChanges(std::vector<Change> changes) {
        beginResetModel();
        m_changes = std::move(changes);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_changes.size());
    }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : ColumnCount; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        constexpr std::array<std::string_view, ColumnCount> titles{"Name", "Before", "After", "Change"};
        if (orientation != Qt::Horizontal) return {};
        if (role == Qt::TextAlignmentRole) return alignmentOf(section);
        return role == Qt::DisplayRole ? QVariant(shown(titles[section])) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const Change& change = m_changes[index.row()];
        const Theme& theme = m_appearance.theme();
        switch (role) {
        case Qt::DisplayRole: return textOf(change, index.column());
        case Qt::ToolTipRole: return plainTip(textOf(change, Name));
        case Qt::TextAlignmentRole: return alignmentOf(index.column());
        case Qt::ForegroundRole:
            if (index.column() != Growth) return {};
            return change.growth() > 0 ? theme.bad : theme.good;
        default: return {};
        }
    }

private:
    static int alignmentOf(int column) {
        return static_cast<int>((column == Name ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }

    static QString textOf(const Change& change, int column) {
        if (column == Name) return shown(labelOf(change));
        if (column == Growth) return shown(formatByteChange(change.growth()));
        const auto bytes = column == Before ? change.before : change.after;
        return bytes ? shown(formatBytes(*bytes)) : u"none"_s;
    }

    const Appearance& m_appearance;
    std::vector<Change> m_changes;
};

ChangeLists changeListsOf(const Problem& before, const Problem& after) {
    if (areComparedAtPeak(before, after)) return {.atPeak = peakChanges(before, after, GroupBy::Source)};
    return {sizeChanges(before, after), peakChanges(before, after, GroupBy::Tensor)};
}

ChangeTable::ChangeTable(const Appearance& appearance)
    : m_choice(makeComboBox(u"Changes in"_s)), m_model(new Model(appearance, this)) {
    setKind(m_choice, u"flat"_s);
    m_choice->addItems({u"Changes in what is live at the peak"_s, u"Changes in size"_s});
    auto* table = new PlainTable(appearance);
    table->setAccessibleName(u"Changes"_s);
    table->setUp(m_model, {100, 100, 110});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_choice, 0, Qt::AlignLeft);
    layout->addWidget(table);
    connect(m_choice, &QComboBox::currentIndexChanged, this, &ChangeTable::showChosenList);
}

void ChangeTable::setLists(ChangeLists lists) {
    m_lists = std::move(lists);
    if (m_lists.sizes.empty() || m_lists.atPeak.empty()) m_choice->setCurrentIndex(m_lists.sizes.empty() ? 0 : 1);
    m_choice->setEnabled(!m_lists.sizes.empty() && !m_lists.atPeak.empty());
    showChosenList();
}

void ChangeTable::showChosenList() {
    m_model->setChanges(m_choice->currentIndex() == 0 ? m_lists.atPeak : m_lists.sizes);
}

}  // namespace stowage::ui
