#include "ui/compare/change_table.h"

#include "ui/look/layouts.h"
#include "ui/look/strings.h"
#include "ui/look/widgets.h"

#include <QComboBox>

namespace stowage::ui {

class ChangeTable::Model : public PlainModel {
public:
    enum Column : std::uint8_t { Name, Before, After, Growth };

    Model(const Appearance& appearance, QObject* parent)
        : PlainModel({{"Name"}, {"Before", true}, {"After", true}, {"Change", true}}, parent),
          m_appearance(appearance) {}

    void setChanges(std::vector<Change> changes) {
        beginResetModel();
        m_changes = std::move(changes);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_changes.size());
    }

private:
    QVariant cell(int row, int column, int role) const override {
        const Change& change = m_changes[row];
        const Theme& theme = m_appearance.theme();
        switch (role) {
        case Qt::DisplayRole: return textOf(change, column);
        case Qt::ToolTipRole: return plainTip(textOf(change, Name));
        case Qt::ForegroundRole:
            if (column != Growth) return {};
            return change.growth() > 0 ? theme.bad : theme.good;
        default: return {};
        }
    }

    static QString textOf(const Change& change, int column) {
        if (column == Name) return uiText(labelOf(change));
        if (column == Growth) return uiText(formatByteChange(change.growth()));
        const auto bytes = column == Before ? change.before : change.after;
        return bytes ? uiText(formatBytes(*bytes)) : u"none"_s;
    }

    const Appearance& m_appearance;
    std::vector<Change> m_changes;
};

ChangeTable::ChangeTable(const Appearance& appearance)
    : m_choice(makeComboBox(u"Changes in"_s)), m_model(new Model(appearance, this)) {
    setKind(m_choice, u"flat"_s);
    m_choice->addItems({u"Changes in what is live at the peak"_s, u"Changes in size"_s});
    auto* table = new PlainTable(appearance);
    table->setAccessibleName(u"Changes"_s);
    table->setUp(m_model, {100, 100, 110});

    setLayout(makeColumn({{m_choice, 0, Qt::AlignLeft}, table}, {.spacing = 0}));
    connect(m_choice, &QComboBox::currentIndexChanged, this, &ChangeTable::showChosenList);
}

void ChangeTable::setLists(ChangeLists lists) {
    m_sizes = std::move(lists.sizes).value_or(std::vector<Change>());
    m_atPeak = std::move(lists.atPeak);
    if (m_sizes.empty() || m_atPeak.empty()) m_choice->setCurrentIndex(m_sizes.empty() ? 0 : 1);
    m_choice->setEnabled(!m_sizes.empty() && !m_atPeak.empty());
    showChosenList();
}

void ChangeTable::showChosenList() {
    m_model->setChanges(m_choice->currentIndex() == 0 ? m_atPeak : m_sizes);
}

}  // namespace stowage::ui
