#pragma once

#include "ui/document/workbench.h"

#include <QComboBox>

namespace stowage::ui {

// A choice whose open list previews the memory that each entry would need. The previews are worked out in the
// background, and only while the list is open.
class PreviewBox : public QComboBox {
    Q_OBJECT

public:
    static constexpr int previewRole = Qt::UserRole;
    static constexpr int isGoodRole = Qt::UserRole + 1;
    static constexpr int detailRole = Qt::UserRole + 2;  // Stands in the list only, after the entry's own text.

    void showPopup() override;
    void hidePopup() override;

protected:
    struct Preview {
        QString text;
        bool isGood = false;
    };
    using RowReporter = std::function<void(int row, const Preview&)>;
    using PreviewWork = void (*)(const Document&, const PlanContext&, const RowReporter&);

    // `work` runs on another thread. `listWidth` is in pixels, for text of the ordinary size.
    PreviewBox(Workbench& bench, PreviewWork work, int listWidth);

    Workbench& bench() const { return m_bench; }

private:
    Workbench& m_bench;
    PreviewWork m_work;
    int m_listWidth;
    Jobs m_jobs{1, [](const QString& /*failure*/) {}};
};

}  // namespace stowage::ui
