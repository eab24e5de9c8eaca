#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace stowage::ui {

// Runs work off the GUI thread. Work is given copies, and touches the GUI's objects only through Job::post.
// Make this the last member of its owner: its destructor waits for the work.
class Jobs {
public:
    class Job {
    public:
        const std::stop_token& stop() const { return m_stop; }

        // Runs on the GUI thread, unless the job has been cancelled by then. This is how stale results are dropped.
        void post(std::function<void()> deliver) const;

    private:
        friend class Jobs;
        Job(QObject* receiver, std::stop_token stop) : m_receiver(receiver), m_stop(std::move(stop)) {}

        QObject* m_receiver;
        std::stop_token m_stop;
    };

    // `onTrouble` hears, on the GUI thread, of work that ended in an exception, such as running out of memory.
    Jobs(int threads, std::function<void(const QString&)> onTrouble);
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;
    ~Jobs();

    void start(std::function<void(const Job&)> work);

    // Asks all work to stop, forgets what has not begun, and returns at once.
    void cancel();

private:
    std::function<void(const QString&)> m_onTrouble;
    QObject m_receiver;
    std::stop_source m_stop;
    QThreadPool m_pool;
};

using Job = Jobs::Job;

}  // namespace stowage::ui
