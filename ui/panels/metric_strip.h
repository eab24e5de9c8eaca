#pragma once

#include "ui/look/appearance.h"

#include <QWidget>

namespace stowage::ui {

// A row of large numbers under small captions, and below it any notes, which wrap rather than being cut short. The
// values are grey while the strip is disabled.
class MetricStrip : public QWidget {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Plain, Good, Bad };

    struct Entry {
        QString caption;
        QString value;
        QString detail;  // The detail goes beside the caption, if there is room.
        QString help;
        Tone tone = Tone::Plain;
        bool isNote = false;
    };

    explicit MetricStrip(const Appearance& appearance);

    void setEntries(std::vector<Entry> entries);
    const std::vector<Entry>& entries() const { return m_entries; }
    // Returns where each entry is drawn.
    std::vector<QRectF> cells() const { return layOut().cells; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { fitHeight(); }

private:
    struct Layout {
        std::vector<QRectF> cells;
        QFont valueFont;
        bool showsDetails = true;
        double height = 0;
    };

    std::vector<double> widthsIn(const Layout& layout) const;
    Layout layOut() const;
    void layOutNotes(Layout& layout) const;
    void fitHeight();

    const Appearance& m_appearance;
    std::vector<Entry> m_entries;
};

}  // namespace stowage::ui
