#pragma once

#include "ui/panels/inspector.h"

class QStackedWidget;
class QTabBar;

namespace stowage::ui {

class DimensionsPanel;
class WhyPanel;

// Holds Why, What would help, the inspector and the planners in turn, below the dimensions of a model that has any.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    enum class Page : std::uint8_t { Why, Advice, Tensor, Planners };

    explicit SidePanel(Workbench& bench);

    // The pages scroll, so the panel makes do with the height that a lesson leaves it.
    bool hasHeightForWidth() const override { return false; }

    Page page() const;
    void showPage(Page page);
    void offerPage(Page page, bool offered);

    void editField(Field field);
    void editStep();
    void editDimensions();

signals:
    void finished();  // The focus may go back to the picture.
    void stepRequested(stowage::Step step);

private:
    DimensionsPanel* m_dimensions;
    Inspector* m_inspector;
    WhyPanel* m_why;
    QTabBar* m_titles;
    QStackedWidget* m_pages;
};

}  // namespace stowage::ui
