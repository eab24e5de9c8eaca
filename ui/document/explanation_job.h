#pragma once

#include "core/explain/explanation.h"
#include "ui/document/plan_job.h"
#include "ui/document/session.h"

namespace stowage::ui {

// Chooses how the live blocks are grouped. With no grouping, only the blocks that split the free space are listed.
using Listing = std::optional<GroupBy>;

// All that the Why panel shows of one step.
struct StepReport {
    ScenePtr scene;
    Explanation explanation;
    Overview overview;
    std::vector<Listing> offered;
    Listing listing;
    std::vector<LiveGroup> groups;
};

// Holds the step that the user is looking into, and explains it in the background whenever it or the plan changes.
class ExplanationJob : public QObject {
    Q_OBJECT

public:
    ExplanationJob(const Session& session, const PlanJob& planJob);

    // Without a step, the job follows the peak. A device that ran out of memory opens at its first failure.
    void setStep(std::optional<Step> step);
    Step stepIn(const Problem& problem) const;

    void setListing(Listing listing);

    // The report is null without a plan. While the job is busy, it is that of an earlier plan or step.
    const std::shared_ptr<const StepReport>& report() const { return m_report; }
    bool isBusy() const { return m_busy; }

signals:
    void moved();
    void reportChanged();

private:
    void takeScene();
    void restart();
    void take(std::shared_ptr<const StepReport> report);

    const PlanJob& m_planJob;
    std::optional<Step> m_step;
    std::optional<Listing> m_chosenListing;
    std::optional<std::string> m_pool;
    bool m_justOpened = false;
    bool m_busy = false;
    std::shared_ptr<const StepReport> m_report;
    Delay m_delay{30, [this] { restart(); }};  // The delay lets the plan be drawn first.
    Jobs m_jobs{1, [this](const QString& /*message*/) { take(nullptr); }};
};

}  // namespace stowage::ui
