#pragma once

#include "ui/look/appearance.h"

#include <QWidget>

namespace stowage::ui {

// A row of large numbers under small captions. The numbers are grey while the strip is disabled.
class MetricStrip : public QWidget {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Plain, Good, Bad, Remark };

    struct Entry {
        QString caption;
        QString value;
        QString detail;  // The detail goes beside the caption, if there is room.
        QString help;
        Tone tone = Tone::Plain;
    };

    explicit MetricStrip(const Appearance& appearance);

    void setEntries(std::vector<Entry> entries);
    const std::vector<Entry>& entries() const { return m_entries; }
    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Layout {
        std::vector<QRectF> cells;
        QFont valueFont;
        bool showsDetails = true;
    };

    std::vector<double> widthsIn(const Layout& layout) const;
    Layout layOut() const;

    const Appearance& m_appearance;
    std::vector<Entry> m_entries;
};

}  // namespace stowage::ui
