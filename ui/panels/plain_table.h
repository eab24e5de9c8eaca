#pragma once

#include "ui/look/appearance.h"

#include <QTableView>

namespace stowage::ui {

// A table in the house style, with rows of one height so that a million cost nothing. The first column, of
// names, takes the room that the others leave, as far as its first rows need it.
class PlainTable : public QTableView {
    Q_OBJECT

public:
    explicit PlainTable(const Appearance& appearance);

    // The widths are those of the columns after the first, beside text of the ordinary size.
    void setUp(QAbstractItemModel* model, std::vector<int> widths);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void fitNames();

private:
    void applySizes();

    const Appearance& m_appearance;
    std::vector<int> m_widths;
};

}  // namespace stowage::ui
