#pragma once

#include "ui/allocator/request_table.h"
#include "ui/document/workbench.h"

class QPushButton;

namespace stowage::ui {

class ValueEdit;

// The allocator's controls, a field for new requests, and the list of all requests with their moments.
class RequestPanel : public QWidget {
    Q_OBJECT

public:
    RequestPanel(Workbench& bench, ScriptSession& session);

    RequestTable& table() const { return *m_table; }

    // Focuses the field for new requests or, while the document makes them, the allocator's controls.
    void startTyping();

signals:
    void finished();

private:
    QLayout* makeEntryRow();
    QLayout* makeListButtons();
    void showControls();

    RunJob& m_runJob;
    QWidget* m_controls;
    QPushButton* m_follow;
    ValueEdit* m_entry;
    RequestTable* m_table;
    QList<QWidget*> m_forOwnScript;
};

}  // namespace stowage::ui
