#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace stowage::ui {

class RequestTable;
class ValueEdit;

// The shape of the space, a field for new requests, and the list of all requests with their events.
class RequestPanel : public QWidget {
    Q_OBJECT

public:
    explicit RequestPanel(Workbench& bench);

    void showPosition(std::size_t position);

    // Focuses the field for new requests or, while the document makes them, the shape of the space.
    void startTyping();

signals:
    void positionChosen(std::size_t position);
    void finished();

private:
    QLayout* makeSpaceControls();
    QLayout* makeEntryRow();
    QLayout* makeListButtons();
    void showConfig();
    void configure(QWidget* control);

    BuddySession& m_buddy;
    QComboBox* m_unit;
    QComboBox* m_levels;
    QComboBox* m_mode;
    QPushButton* m_follow;
    ValueEdit* m_entry;
    RequestTable* m_table;
    QList<QWidget*> m_forOwnScript;
};

}  // namespace stowage::ui
