#include "ui/document/jobs.h"

#include "ui/look/strings.h"

#include <QCoreApplication>

namespace stowage::ui {

void Jobs::Job::post(std::function<void()> deliver) const {
    const auto unlessStale = [stop = m_stop, deliver = std::move(deliver)] {
        if (!stop.stop_requested()) deliver();
    };
    QMetaObject::invokeMethod(m_receiver, unlessStale, Qt::QueuedConnection);
}

Jobs::Jobs(int threads, std::function<void(const QString&)> onError) : m_onError(std::move(onError)) {
    m_pool.setMaxThreadCount(threads);
}

Jobs::~Jobs() {
    m_stop.request_stop();
    m_pool.waitForDone();
}

void Jobs::start(std::function<void(const Job&)> work) {
    m_pool.start([this, work = std::move(work), job = Job(&m_receiver, m_stop.get_token())] {
        try {
            work(job);
        } catch (const std::bad_alloc&) {
            job.post([this] { m_onError(u"There is not enough memory."_s); });
        } catch (const std::exception& error) {
            job.post([this, message = uiText(error.what())] { m_onError(message); });
        }
    });
}

void Jobs::cancel() {
    m_pool.clear();  // This comes first, since a thread that has stopped would take the next work from the queue.
    std::exchange(m_stop, {}).request_stop();
}

void Jobs::finish() {
    m_pool.waitForDone();
    QCoreApplication::sendPostedEvents(&m_receiver, QEvent::MetaCall);
}

}  // namespace stowage::ui
