#pragma once

#include "ui/document/task.h"
#include "ui/document/workbench.h"

#include <QLineEdit>

namespace stowage::ui {

// Finds by name, operator or offset. Enter selects the best match; asking again for the same goes on to the next.
class FindBox : public QLineEdit {
    Q_OBJECT

public:
    explicit FindBox(Workbench& bench);

    void findNext(int direction);

signals:
    void found(stowage::ItemId item);
    void dismissed();
    void reported(const QString& message);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Matches {
        std::weak_ptr<const Scene> scene;
        std::vector<ItemId> items;
    };

    void startSearch(int direction);
    void goToMatch(int direction);

    Workbench& m_bench;
    Matches m_matches;        // These are for the present text.
    bool m_searched = false;  // The present text has been searched for already.
    Task m_searching;
};

}  // namespace stowage::ui
