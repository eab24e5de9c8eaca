#pragma once

#include "ui/allocator/script_session.h"
#include "ui/panels/plain_table.h"

namespace stowage::ui {

class ValueEdit;

// Lists each request, with a row under it for each of its moments. The current row is the position.
class RequestTable : public PlainTable {
    Q_OBJECT

public:
    RequestTable(ScriptSession& session, const Appearance& appearance);

    void showPosition(std::size_t position);
    void setHidesFuture(bool hides) { m_hidesFuture = hides; }

    // These act on the requests of the selected rows.
    void editRequest();
    void removeRequests();
    void moveRequest(int direction);

signals:
    void positionChosen(std::size_t position);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;

    ValueEdit* makeField(const QModelIndex& row);
    // Shows the refusal, or goes to the request.
    void finishEdit(const Status& outcome, std::size_t request);

    ScriptSession& m_session;
    Model* m_model;
    bool m_hidesFuture = false;
    bool m_syncing = false;
};

}  // namespace stowage::ui
