#include "ui/window/opener.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"
#include "ui/window/samples.h"
#include "ui/window/saver.h"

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
    for (const Sample& sample : samples)
        m_samples->addAction(shown(sample.title), this,
                             [=, this] { m_bench.loader.open(shown(sample.path), optionsOf(sample)); });
    m_samples->addSeparator();
    for (const Sample& sample : buddySamples)
        m_samples->addAction(shown(sample.title), this, [=, this] { open(shown(sample.path)); });
    fillRecentMenu();
    // Only once a file is read is it known what it would replace.
    connect(&bench.loader, &Loader::loaded, this, [this](const LoadedFile& file) {
        if (file.lesson) {
            const auto start = [this, file] {
                Q_EMIT lessonOpened(file);
                remember(file.path);
            };
            m_saver.whenAllIsSafeToLeave(start);
            return;
        }
        m_saver.whenSafeToLeave(file.script ? Saver::Work::Script : Saver::Work::Document, [this, file] {
            m_bench.open(file);
            remember(file.path);
        });
    });
    connect(&bench.buddy, &BuddySession::saved, this, [this] { remember(m_bench.buddy.path()); });
    connect(&bench.session, &Session::saved, this, [this] { remember(m_bench.session.path()); });
    window->setAcceptDrops(true);
    window->installEventFilter(this);
}

void Opener::open(const QString& path) {
    m_bench.loader.open(path);
}

void Opener::openNew() {
    m_saver.whenSafeToLeave(Saver::Work::Document, [this] {
        m_bench.loader.cancel();
        m_bench.session.open({.problem = std::make_shared<const Problem>(*buildProblem({.name = "untitled"}))});
    });
}

void Opener::openNewScript() {
    m_saver.whenSafeToLeave(Saver::Work::Script,
                            [this] { m_bench.buddy.open({.config = m_bench.buddy.script().config}, {}); });
}

void Opener::ask() {
    askPathToOpen(m_window, m_bench.settings, [this](const QString& path) { open(path); });
}

bool Opener::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (urls.size() != 1 || !urls.front().isLocalFile()) return false;
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (event->type() == QEvent::Drop) open(urls.front().toLocalFile());
    return true;
}

void Opener::remember(const QString& path) {
    const QFileInfo file(path);
    if (!file.isNativePath() || !file.isFile()) return;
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
        m_recent->addAction(plainMenuText(QFileInfo(path).fileName()), this, [=, this] { open(path); })
            ->setToolTip(plainTip(path));
    m_recent->setEnabled(!m_recent->isEmpty());
}

}  // namespace stowage::ui
