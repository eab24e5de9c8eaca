#pragma once

#include "core/explain/dimension_sweep.h"
#include "ui/document/plan_job.h"
#include "ui/document/session.h"

namespace stowage::ui {

// Keeps a sweep up to date with the document, in the background and only while someone looks at it.
class SweepJob : public Activity {
    Q_OBJECT

public:
    SweepJob(const Session& session, const PlanJob& planJob);

    const SweepRequest& request() const { return m_request; }
    void setRequest(SweepRequest request);
    void setWanted(bool wanted);
    void cancel() override;

    // Returns the latest sweep. While the job is busy, it belongs to an earlier document or request.
    const std::shared_ptr<const DimensionSweep>& sweep() const { return m_sweep; }
    const QString& whyNone() const { return m_whyNone; }

signals:
    void changed();

private:
    bool stillHolds() const;
    void refresh();
    void take(std::shared_ptr<const DimensionSweep> sweep, const QString& whyNone = {});

    const Session& m_session;
    const PlanJob& m_planJob;
    SweepRequest m_request;
    SweepRequest m_answered;
    bool m_wanted = false;
    std::shared_ptr<const DimensionSweep> m_sweep;
    QString m_whyNone;
    Jobs m_jobs{2, [this](const QString& message) { take(nullptr, message); }};
};

}  // namespace stowage::ui
