#include "ui/window/opener.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"
#include "ui/window/samples.h"
#include "ui/window/saver.h"

#include <QDialog>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenu>
#include <QMimeData>
#include <QSettings>

namespace stowage::ui {
namespace {

constexpr auto recentKey = "files/recent"_L1;
constexpr qsizetype mostRecent = 10;

}  // namespace

Opener::Opener(Workbench& bench, QWidget* window, Saver& saver)
    : QObject(window),
      m_bench(bench),
      m_window(window),
      m_saver(saver),
      m_samples(new QMenu(u"Open Sa&mple"_s, window)),
      m_recent(new QMenu(u"Open &Recent"_s, window)) {
    for (const std::string_view title : sampleGroupTitles.words) {
        QMenu* group = m_samples->addMenu(uiText(title));
        group->setToolTipsVisible(true);
        for (const Sample& sample : samples) {
            if (sampleGroupTitles[sample.group] != title) continue;
            group
                ->addAction(uiText(sample.title), this,
                            [&] { bench.loader.open(uiText(sample.path), optionsOf(sample)); })
                ->setToolTip(uiText(sample.shows));
        }
    }
    fillRecentMenu();
    connect(&bench.loader, &Loader::loaded, this, [this](const LoadedFile& file) {
        m_waiting = file;
        openWaitingFile();
    });
    // A file that was asked for later takes the place of one that is waiting.
    connect(&bench.loader, &Activity::progressed, this, [this] {
        if (m_bench.loader.isBusy()) m_waiting.reset();
    });
    for (const EditSession* session : bench.sessions)
        connect(session, &EditSession::saved, this, [this, session] { remember(session->path()); });
    window->setAcceptDrops(true);
    window->installEventFilter(this);
}

// A dialog is about the document that was open when it appeared, so no file replaces that until the dialog is gone.
void Opener::openWaitingFile() {
    if (!m_waiting) return;
    if (const auto* dialog = m_window->findChild<QDialog*>()) {
        connect(dialog, &QObject::destroyed, this, &Opener::openWaitingFile, Qt::QueuedConnection);
        return;
    }
    openLoaded(*std::exchange(m_waiting, std::nullopt));
}

void Opener::cancel() {
    m_bench.loader.cancel();
    m_waiting.reset();
}

// Only once a file is read is it known whose unsaved work it would replace.
void Opener::openLoaded(const LoadedFile& file) {
    const auto* lesson = std::get_if<Lesson>(&file.content);
    if (!lesson) {
        const auto open = [this, file] {
            EditSession& session = m_bench.sessionFor(file);
            // If the session has saved to this very file since it was read, the session has the newer content.
            const auto now = stampOf(file.path);
            const bool isOutdated = now && now != file.stamp && now == session.stamp();
            if (!isOutdated) session.open(file);
            remember(file.path);
        };
        m_saver.afterSavePrompt(m_bench.sessionFor(file), open, file);
    } else {
        m_saver.afterAllSavePrompts([this, file] {
            Q_EMIT lessonOpened(std::get<Lesson>(file.content), file.path);
            remember(file.path);
        });
    }
}

void Opener::openBlank(EditSession& session) {
    m_saver.afterSavePrompt(session, [this, &session] {
        if (&session == &m_bench.session) cancel();
        session.openBlank();
    });
}

void Opener::ask() {
    askPathToOpen(m_window, m_bench.settings, [this](const QString& path) { m_bench.loader.open(path); });
}

void Opener::askForOtherModel() {
    askPathToOpen(m_window, m_bench.settings, [this](const QString& path) {
        const Session& session = m_bench.session;
        const Options& options = session.document().options;
        OtherFiles others = session.otherFiles();
        others.models.push_back(path.toStdString());
        m_bench.loader.open(session.path(),
                            {.target = options.target, .capacity = options.capacity, .reserve = options.reserve},
                            others);
    });
}

bool Opener::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (urls.size() != 1 || !urls.front().isLocalFile()) return false;
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (event->type() == QEvent::Drop) m_bench.loader.open(urls.front().toLocalFile());
    return true;
}

void Opener::remember(const QString& path) {
    const QFileInfo file(path);
    if (!file.isNativePath() || !(file.isFile() || file.isDir())) return;
    QStringList recent = m_bench.settings.value(recentKey).toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    m_bench.settings.setValue(recentKey, recent.mid(0, mostRecent));
    fillRecentMenu();
}

void Opener::fillRecentMenu() {
    m_recent->clear();
    m_recent->setToolTipsVisible(true);
    for (const QString& path : m_bench.settings.value(recentKey).toStringList())
        m_recent->addAction(plainMenuText(QFileInfo(path).fileName()), this, [=, this] { m_bench.loader.open(path); })
            ->setToolTip(plainTip(path));
    m_recent->setEnabled(!m_recent->isEmpty());
}

}  // namespace stowage::ui
