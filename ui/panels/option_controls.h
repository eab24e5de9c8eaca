#pragma once

#include "core/plan/option_table.h"
#include "ui/document/workbench.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace stowage::ui {

// Shows and sets the chosen planner.
QComboBox* makePlannerBox(Workbench& bench);

// The options that shape the plan, as a row of controls that show the document's values.
class OptionControls : public QWidget {
    Q_OBJECT

public:
    explicit OptionControls(Workbench& bench);

signals:
    void finished();

private:
    struct Row {
        const ToolbarControl* spec;
        QWidget* labelled;  // Holds the control and its label.
        QWidget* control;
    };

    void addRow(const OptionSpec& spec);
    QWidget* makeControl(const OptionSpec& spec);
    QWidget* makeTextField(const OptionSpec& spec);
    QWidget* makeChoiceBox(const OptionSpec& spec, const ChoiceOption& choice);
    void showRows();
    void enableRows();
    QString textOf(const OptionSpec& spec) const;
    Status change(const OptionSpec& spec, const QString& text);

    Workbench& m_bench;
    QHBoxLayout* m_layout;
    QWidget* m_planner = nullptr;
    std::vector<Row> m_rows;
};

}  // namespace stowage::ui
