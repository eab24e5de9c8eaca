#include "ui/document/task.h"

namespace stowage::ui {

void Task::start(const QString& description, std::function<void(const Job&)> work) {
    m_jobs.cancel();
    setBusy(description);
    m_jobs.start([this, work = std::move(work)](const Job& job) {
        work(job);
        job.post([this] { setIdle(); });
    });
}

void Task::cancel() {
    m_jobs.cancel();
    if (isBusy()) setIdle();
}

void Task::reportFailure(const QString& message) {
    Q_EMIT failed(message);
    setIdle();
}

}  // namespace stowage::ui
