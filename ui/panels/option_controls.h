#pragma once

#include "core/plan/option_table.h"
#include "ui/document/workbench.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QShortcut;
class QToolButton;

namespace stowage::ui {

// Shows and sets the chosen planner.
QComboBox* makePlannerBox(Workbench& bench);

// The options that shape the plan, as a row of controls that show the document's values. Only those that the
// document can use are shown.
class OptionControls : public QWidget {
    Q_OBJECT

public:
    explicit OptionControls(Workbench& bench);

    // The rare options are a row of their own, which the Options button shows. The caller lays it out.
    QWidget* rareOptions() const { return m_rareOptions; }
    void chooseTarget();

signals:
    void finished();

private:
    struct Row {
        const OptionSpec* spec;
        QWidget* labelled;  // Holds the control and its label.
        QWidget* control;
        QShortcut* shortcut = nullptr;  // Stands in for the label's key while a rare option is folded away.
        bool applies = true;
    };

    void addRow(const OptionSpec& spec);
    QWidget* makeControl(const OptionSpec& spec);
    QWidget* makeTextField(const OptionSpec& spec);
    QWidget* makeChoiceBox(const OptionSpec& spec, const ChoiceOption& choice);
    void showRows();
    void findWhatApplies();
    QString textOf(const OptionSpec& spec) const;
    Status change(const OptionSpec& spec, const QString& text);

    Workbench& m_bench;
    QHBoxLayout* m_layout;
    QWidget* m_planner = nullptr;
    QWidget* m_rareOptions;
    QToolButton* m_more;
    std::vector<Row> m_rows;
    Capabilities m_capabilities;  // Those of the document when findWhatApplies last ran.
};

}  // namespace stowage::ui
