#pragma once

#include "core/explain/explanation.h"
#include "ui/document/planning.h"
#include "ui/document/session.h"

namespace stowage::ui {

// What a list of the live bytes holds: all of them in groups or, with no grouping, the blocks that split free space.
using Listing = std::optional<GroupBy>;

struct Account {
    ScenePtr scene;
    Explanation explanation;
    Overview overview;
    std::vector<Listing> offered;
    Listing listing;
    std::vector<LiveGroup> shares;
};

// The step that the user is looking into, and an account of it that is kept in step with the plan, in the background.
class Explaining : public QObject {
    Q_OBJECT

public:
    Explaining(const Session& session, const Planning& planning);

    // With nothing, it follows the peak. A device that ran out of memory opens at its first failure.
    void setStep(std::optional<Step> step);
    Step stepIn(const Problem& problem) const;

    void setListing(Listing listing);

    // Null without a plan. While it is busy, that of an earlier plan or step.
    const std::shared_ptr<const Account>& account() const { return m_account; }
    bool isBusy() const { return m_busy; }

signals:
    void moved();
    void accountChanged();

private:
    void takeScene();
    void restart();
    void take(std::shared_ptr<const Account> account);

    const Planning& m_planning;
    std::optional<Step> m_step;
    std::optional<Listing> m_chosenListing;
    std::optional<std::string> m_pool;
    bool m_justOpened = false;
    bool m_busy = false;
    std::shared_ptr<const Account> m_account;
    QTimer m_delay;
    Jobs m_jobs{1, [this](const QString& /*message*/) { take(nullptr); }};
};

}  // namespace stowage::ui
