#include "ui/allocator/request_quiz.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QComboBox>
#include <QToolButton>

namespace stowage::ui {

RequestQuiz::RequestQuiz() : m_command(new QAction(u"Predict"_s, this)), m_answers(makeComboBox(u"Your prediction"_s)) {
    m_command->setCheckable(true);
    m_command->setShortcut(Qt::SHIFT | Qt::Key_P);
    m_command->setToolTip(u"Point where each request will land before it does  (Shift+P)"_s);
    m_answers->setPlaceholderText(u"Your prediction…"_s);
    m_answers->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_answers->hide();
    setLayout(makeRow({m_answers, makeButton(m_command)}, {.spacing = 6}));
    connect(m_answers, &QComboBox::activated, this, [this](int row) { answer(m_offered[row]); });
}

bool RequestQuiz::isOn() const {
    return m_run && m_command->isChecked();
}

void RequestQuiz::setRun(RunPtr run, Guesses guesses) {
    m_run = std::move(run);
    m_guesses = std::move(guesses);
    m_command->setEnabled(m_run != nullptr);
    if (!m_run) m_command->setChecked(false);
    setVisible(m_run != nullptr);
}

void RequestQuiz::showPosition(std::size_t position) {
    constexpr std::size_t mostListed = 100;
    m_position = position;
    m_asked.reset();
    for (std::size_t request = 0; isOn() && request < m_run->outcomes().size() && m_run->startOf(request) <= position;
         ++request) {
        if (!m_run->script().requests[request].size || m_guesses.contains(request)) continue;
        if (m_run->startOf(request) == position) {
            m_asked = request;
        } else {
            m_guesses.emplace(request, std::nullopt);
        }
    }
    m_answers->setVisible(isAsking());
    m_answers->clear();
    if (!m_asked) return;
    m_offered = {Guess()};
    m_answers->addItem(u"No free block"_s);
    for (const HeapBlock& block : m_run->stateAt(position).blocks) {
        if (block.owner || m_offered.size() > mostListed) continue;
        m_offered.push_back({block.segment, m_run->offsetOf(block.address)});
        const std::string place = m_run->segmentCount() > 1 ? fmt::format("in segment {}", block.segment)
                                                            : "at " + formatBytes(m_run->offsetOf(block.address));
        m_answers->addItem(uiText("{} {}", formatBytes(m_run->sizeOf(block.length)), place));
    }
    m_answers->setCurrentIndex(-1);
}

QString RequestQuiz::question() const {
    if (!isOn()) return {};
    if (!m_asked && m_position == m_run->moments().size())
        return uiText("You predicted {} of {} right.", countRight(m_guesses, *m_run),
                      counted(m_guesses.size(), "request"));
    if (!m_asked) return u"→ goes on."_s;
    const ScriptRequest& request = m_run->script().requests[*m_asked];
    return uiText("Where will {} ({}) go? Click a free block, or choose an answer below.", request.name,
                  formatBytes(*request.size));
}

QString RequestQuiz::verdict() const {
    const Moment* moment = isOn() ? m_run->momentBefore(m_position) : nullptr;
    const auto entry = moment ? m_guesses.find(moment->request) : m_guesses.end();
    if (entry == m_guesses.end() || !entry->second || m_position != decidingPosition(*m_run, entry->first)) return {};
    return entry->second == rightGuess(*m_run, entry->first) ? u"Right. "_s : u"Not quite. "_s;
}

void RequestQuiz::answerWith(const HeapBlock& block) {
    if (m_asked) answer({block.segment, m_run->offsetOf(block.address)});
}

void RequestQuiz::answer(const Guess& guess) {
    const std::size_t request = *std::exchange(m_asked, std::nullopt);
    m_guesses[request] = guess;
    Q_EMIT answered(request);
}

}  // namespace stowage::ui
