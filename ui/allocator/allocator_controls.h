#pragma once

#include "ui/allocator/script_session.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QMenu;

namespace stowage::ui {

class ValueEdit;

// Chooses the allocator, shows the settings that it takes, and adds others beside it.
class AllocatorControls : public QWidget {
    Q_OBJECT

public:
    AllocatorControls(ScriptSession& script, Session& document);

private:
    Status setCapacity(const QString& text);
    Status setHoles(const QString& text);
    void fillCompareMenu();
    void showSetup();
    void showOutcome(QWidget* control, const Status& outcome);

    ScriptSession& m_script;
    QComboBox* m_allocator;
    QMenu* m_compare;
    QFormLayout* m_form;
    ValueEdit* m_holes;
    ValueEdit* m_capacity;
    ValueEdit* m_conf;
    QCheckBox* m_growth;
    QWidget* m_buddy;
};

}  // namespace stowage::ui
