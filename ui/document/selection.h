#pragma once

#include "core/lower/problem.h"

#include <QObject>

namespace stowage::ui {

// The tensors and workspaces that all views show as selected. It outlives any one plan.
class Selection : public QObject {
    Q_OBJECT

public:
    const std::vector<Origin>& all() const { return m_all; }  // The origins are in ascending order.
    bool contains(Origin origin) const { return std::ranges::binary_search(m_all, origin); }

    // Returns the origin that was chosen last, which views scroll to.
    std::optional<Origin> current() const { return m_current; }

    // Returns the selected items that the problem plans, in ascending order.
    std::vector<ItemId> itemsIn(const Problem& problem) const;

    void set(std::vector<Origin> origins, std::optional<Origin> current = {});
    void setItems(const Problem& problem, std::span<const ItemId> items);
    void setLiveAtPeak(const Problem& problem);
    void toggle(Origin origin);
    void clear() { set({}); }

signals:
    void changed();

private:
    std::vector<Origin> m_all;
    std::optional<Origin> m_current;
};

}  // namespace stowage::ui
