#include "ui/document/background_free.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace stowage::ui {

void freeInBackground(std::shared_ptr<const void> object) {
    const QCoreApplication* application = QCoreApplication::instance();
    if (!application || QThread::currentThread() != application->thread()) return;
    // Qt's painting waits for work on the global pool, so that one must not be kept busy.
    static QThreadPool pool;
    pool.start([object = std::move(object)]() mutable { object.reset(); });
}

}  // namespace stowage::ui
