#pragma once

#include "ui/look/appearance.h"

#include <QMap>
#include <QTableView>

namespace stowage::ui {

// What the models of PlainTables have in common.
class PlainModel : public QAbstractTableModel {
public:
    struct Heading {
        std::string_view title;
        bool isNumber = false;
    };

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const final;

protected:
    PlainModel(std::vector<Heading> headings, QObject* parent);

    virtual QVariant cell(int row, int column, int role) const = 0;

private:
    std::vector<Heading> m_headings;
};

// A table in the window's style, with rows of one height so that a million cost nothing. The first column, of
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

    // Widens the column, if need be, for the longest text that it may now have to show.
    void makeRoomFor(int column, QString longest);

private:
    int widthOf(int column) const;
    void applySizes();

    const Appearance& m_appearance;
    std::vector<int> m_widths;
    QMap<int, QString> m_longest;
};

}  // namespace stowage::ui
