#pragma once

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
    using Read = std::function<QString(const Options&)>;
    using Write = std::function<Status(Options&, const QString&)>;

    QWidget* addLabelled(const QString& label, QWidget* control, const QString& help);
    void addField(const QString& label, const QString& help, int width, const Read& read, const Write& write);
    QWidget* addIoMode();
    Status change(const QString& title, const std::function<Status(Options&)>& write);
    void whenDocumentChanges(const std::function<void()>& show);

    Workbench& m_bench;
    QHBoxLayout* m_layout;
};

}  // namespace stowage::ui
