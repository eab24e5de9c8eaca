#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>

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

        // Runs `deliver` on the GUI thread, unless the job is cancelled by then. This is how stale results are dropped.
        void post(std::function<void()> deliver) const;

    private:
        friend class Jobs;
        Job(QObject* receiver, std::stop_token stop) : m_receiver(receiver), m_stop(std::move(stop)) {}

        QObject* m_receiver;
        std::stop_token m_stop;
    };

    // `onError` is called on the GUI thread if work ends in an exception, such as running out of memory.
    Jobs(int threads, std::function<void(const QString&)> onError);
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;
    ~Jobs();

    void start(std::function<void(const Job&)> work);

    // Asks all work to stop, forgets what has not begun, and returns at once.
    void cancel();

    // Blocks until all work is done, and then runs what it has posted.
    void finish();

private:
    std::function<void(const QString&)> m_onError;
    QObject m_receiver;
    std::stop_source m_stop;
    QThreadPool m_pool;
};

using Job = Jobs::Job;

// Calls a function once, some time after it is started. It gathers a burst of changes into one piece of work.
class Delay : public QTimer {
public:
    Delay(int milliseconds, const std::function<void()>& call) {
        setSingleShot(true);
        setInterval(milliseconds);
        callOnTimeout(this, call);
    }

    void startUnlessActive() {
        if (!isActive()) start();
    }
};

}  // namespace stowage::ui
