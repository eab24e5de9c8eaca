#pragma once

#include "ui/document/task.h"
#include "ui/document/workbench.h"
#include "ui/panels/plain_table.h"

namespace stowage::ui {

// A row for each item of the current scene. It sorts through a list of its own, which on a million rows is ten times
// quicker than a proxy model. A long list is sorted in the background, and keeps its earlier order until then.
class TensorModel : public PlainModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, Size, First, Last, Offset, Pool, MadeBy, AtPeak, ColumnCount };

    explicit TensorModel(Workbench& bench, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    void sort(int column, Qt::SortOrder order) override;

    // The first five columns are the editor's fields.
    static Field fieldOf(int column) { return static_cast<Field>(column); }
    Origin originAt(int row) const { return m_scene->problem().items[itemAt(row)].origin; }

    const ScenePtr& scene() const { return m_scene; }
    ItemId itemAt(int row) const { return m_items[row]; }
    int rowOf(ItemId item) const { return m_rows[item]; }

    void setNameWidth(int pixels) { m_nameWidth = pixels; }

signals:
    void refreshed();

private:
    QVariant cell(int row, int column, int role) const override;
    void refresh();
    void arrange();
    void setOrder(std::vector<ItemId> items);
    void redraw();
    QString textOf(ItemId item, int column) const;
    QString shownNameOf(ItemId item) const;

    Workbench& m_bench;
    ScenePtr m_scene;
    std::vector<ItemId> m_items;
    IdVector<ItemId, int> m_rows;
    QTimer m_redraw;
    int m_nameWidth = 200;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    Task m_sorting;
};

}  // namespace stowage::ui
