#pragma once

#include "ui/document/activity.h"
#include "ui/document/jobs.h"

namespace stowage::ui {

// Runs one short job at a time, such as a sort or a save. The status bar shows it, but does not offer to cancel it.
// Make this the last member of its owner: its destructor waits for the work.
class Task : public Activity {
    Q_OBJECT

public:
    // Any earlier work is cancelled.
    void start(const QString& description, std::function<void(const Job&)> work);

    // Blocks until the work is done and what it has posted has run.
    void finish() { m_jobs.finish(); }

    bool canCancel() const override { return false; }
    void cancel() override;

signals:
    void failed(const QString& message);  // The work has ended in an exception, such as running out of memory.

private:
    void reportFailure(const QString& message);

    Jobs m_jobs{1, [this](const QString& message) { reportFailure(message); }};
};

}  // namespace stowage::ui
