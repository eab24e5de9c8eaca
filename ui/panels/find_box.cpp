#include "ui/panels/find_box.h"

#include "ui/look/widgets.h"
#include "ui/scene/search.h"

#include <QKeyEvent>

namespace stowage::ui {

FindBox::FindBox(Workbench& bench) : m_bench(bench) {
    setAccessibleName(u"Find"_s);
    setPlaceholderText(u"Find  Ctrl+F"_s);
    setToolTip(
        u"A tensor's name, an operator, a module, a function in a call stack, a label, or an offset such as @0x1000"_s);
    connect(this, &QLineEdit::returnPressed, this, [this] { findNext(1); });
    connect(this, &QLineEdit::textChanged, this, [this] {
        m_searching.cancel();
        m_matches = {};
        m_searched = false;
        setKind(this, {});
    });
    connect(&bench.session, &Session::aboutToOpen, &m_searching, &Task::cancel);
    connect(&m_searching, &Task::failed, this, &FindBox::reported);
    bench.activities.push_back(&m_searching);
}

void FindBox::findNext(int direction) {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene || text().trimmed().isEmpty()) return;
    m_matches.scene.lock() == scene ? goToMatch(direction) : startSearch(direction);
}

void FindBox::startSearch(int direction) {
    const ScenePtr& scene = m_bench.planJob.scene();
    m_searching.start(u"Finding"_s, [this, scene, direction, query = text().toStdString()](const Job& job) {
        job.post([this, direction, matches = Matches{scene, search(*scene, query)}] {
            m_matches = matches;
            findNext(direction);  // This searches again if the plan has changed meanwhile.
        });
    });
}

void FindBox::goToMatch(int direction) {
    const ScenePtr& scene = m_bench.planJob.scene();
    const std::vector<ItemId>& matches = m_matches.items;
    if (matches.empty()) {
        setKind(this, u"refused"_s);
        Q_EMIT reported(u"No planned tensor matches “%1”."_s.arg(text()));
        return;
    }
    const auto originOf = [&](ItemId item) { return std::optional(scene->problem().items[item].origin); };
    const auto current = std::ranges::find(matches, m_bench.selection.current(), originOf);
    const bool goOn = std::exchange(m_searched, true) && current != matches.end();
    const auto position =
        goOn ? (current - matches.begin() + direction + std::ssize(matches)) % std::ssize(matches) : 0;
    m_bench.selection.set({*originOf(matches[position])});
    Q_EMIT found(matches[position]);
    if (matches.size() > 1)
        Q_EMIT reported(uiText("Match {} of {}. F3 goes to the next.", position + 1, groupDigits(std::ssize(matches))));
}

void FindBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        clear();
        Q_EMIT dismissed();
        return;
    }
    QLineEdit::keyPressEvent(event);
}

}  // namespace stowage::ui
