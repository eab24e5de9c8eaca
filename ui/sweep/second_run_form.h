#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QLineEdit;

namespace stowage::ui {

// Opens a trace again together with a second run of the same program. It is shown for a trace that has none yet.
class SecondRunForm : public QWidget {
public:
    explicit SecondRunForm(Workbench& bench);

private:
    Result<SecondRun> typedRun(const QString& path) const;
    void askForFile();

    Workbench& m_bench;
    QLineEdit* m_name;
    QLineEdit* m_thisValue;
    QLineEdit* m_otherValue;
};

}  // namespace stowage::ui
