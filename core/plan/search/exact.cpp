#include "core/plan/search/exact.h"

namespace stowage::search {

ExactSearch::ExactSearch(const Packing& packing)
    : m_frontier(packing),
      m_offsets(pinnedOffsets(packing)),
      m_failures(packing.sectionCount),
      m_choices(packing.sectionCount + 1) {}

ExactSearch::Verdict ExactSearch::run(const Attempt& attempt, Dice& dice, Meter& meter) {
    m_attempt = attempt;
    m_meter = &meter;

    for (double& failures : m_failures) failures = 1 + dice.share() / 10;
    meter.spend(20 * (std::ssize(m_failures) + m_frontier.size()));
    const Sections all{0, static_cast<std::uint32_t>(m_failures.size())};
    const Verdict verdict = m_frontier.reset(attempt.capacity) ? solveParts(all).verdict : Verdict::Impossible;
    meter.spend(m_frontier.takeWork());
    return verdict;
}

ExactSearch::Outcome ExactSearch::solveParts(Sections run) {
    const std::size_t first = m_parts.size();
    for (std::uint32_t begin = run.begin, end = 0; begin < run.end; begin = end) {
        for (end = begin + 1; end < run.end && m_frontier.isLinked(end - 1);) ++end;
        if (m_frontier.floor(begin) != Frontier::gone) m_parts.push_back({begin, end});
    }
    m_meter->spend(run.end - run.begin);
    std::sort(m_parts.begin() + static_cast<std::ptrdiff_t>(first), m_parts.end(), [](Sections a, Sections b) {
        return std::pair(a.end - a.begin, a.begin) < std::pair(b.end - b.begin, b.begin);
    });
    const bool split = m_parts.size() > first + 1;
    Outcome outcome;
    for (std::size_t next = first; next < m_parts.size() && outcome.verdict == Verdict::Fits; ++next) {
        const Sections part = m_parts[next];
        if (split) m_meter->spend(100 + 6 * std::ssize(m_frontier.startingIn(part)));
        if (split && m_solved.recall(m_frontier, part, m_attempt.capacity, m_offsets)) continue;
        outcome = solvePart(part);
        if (split && outcome.verdict == Verdict::Fits) m_solved.remember(m_frontier, part, m_offsets);
    }
    m_parts.resize(first);
    return outcome;
}

ExactSearch::Outcome ExactSearch::solvePart(Sections part) {
    const Frontier::Mark start = m_frontier.mark();
    const std::size_t firstRefusal = m_refusals.size();
    Outcome outcome = branch(part);
    for (; m_refusals.size() > firstRefusal; m_refusals.pop_back()) {
        if (outcome.conflict.overlaps(m_refusals.back().changed))
            outcome.conflict = hull(outcome.conflict, m_refusals.back().because);
    }
    m_frontier.undo(start);
    return outcome;
}

ExactSearch::Outcome ExactSearch::branch(Sections part) {
    if (const auto spanning = spanningPiece(part)) return {tryPiece(*spanning, part).outcome.verdict, part};
    while (true) {
        m_meter->spend(m_frontier.takeWork() + 100);
        if (--m_attempt.nodes < 0 || m_meter->isInterrupted()) return {Verdict::Unknown};
        const Survey found = survey(part);
        if (found.stranded.begin != found.stranded.end) {
            if (const auto section = m_frontier.settle(found.stranded)) return failAt(*section);
            continue;
        }
        const std::size_t first = m_candidates.size();
        listCandidates(found);
        const std::optional<Outcome> outcome = tryCandidates(first, part);
        m_candidates.resize(first);
        if (outcome) return *outcome;
        if (const auto section = m_frontier.settle(m_refusals.back().changed)) return failAt(*section);
    }
}

// If all are impossible for reasons of their own, it refuses them and returns nothing.
std::optional<ExactSearch::Outcome> ExactSearch::tryCandidates(std::size_t first, Sections part) {
    Refusal refusal;
    for (std::size_t at = first; at < m_candidates.size(); ++at) {
        const Piece& piece = m_frontier.piece(m_candidates[at]);
        const auto isTwin = [&](Index earlier) {
            const Piece& other = m_frontier.piece(earlier);
            return other.size == piece.size && other.sections == piece.sections && other.alignment == piece.alignment;
        };
        if (m_attempt.rules.twins && std::any_of(&m_candidates[first], &m_candidates[at], isTwin)) continue;
        const auto [outcome, mattered] = tryPiece(m_candidates[at], part);
        if (outcome.verdict != Verdict::Impossible || !mattered) return outcome;
        refusal.because = hull(refusal.because, hull(outcome.conflict, piece.sections));
    }
    for (std::size_t at = first; at < m_candidates.size(); ++at)
        refusal.changed = hull(refusal.changed, m_frontier.refuse(m_candidates[at]));
    m_refusals.push_back(refusal);
    return std::nullopt;
}

ExactSearch::Trial ExactSearch::tryPiece(Index index, Sections part) {
    const Frontier::Mark start = m_frontier.mark();
    const Bytes offset = m_frontier.low(index);
    const Sections changed = m_frontier.place(index);
    const auto overflow = m_frontier.settle(changed);
    const Outcome outcome = overflow ? failAt(*overflow) : solveParts(part);
    m_frontier.undo(start);
    if (outcome.verdict == Verdict::Fits) m_offsets[m_frontier.idOf(index)] = offset;
    return {outcome, !m_attempt.rules.backjump || outcome.conflict.overlaps(changed)};
}

ExactSearch::Outcome ExactSearch::failAt(std::uint32_t section) {
    ++m_failures[section];
    return {Verdict::Impossible, {section, section + 1}};
}

ExactSearch::Survey ExactSearch::survey(Sections part) {
    Survey found;
    Bytes before = Frontier::gone;
    m_meter->spend(2 * Work{part.end - part.begin});
    for (std::uint32_t begin = part.begin, end = 0; begin < part.end; begin = end) {
        const Bytes level = m_frontier.floor(begin);
        for (end = begin + 1; end < part.end && m_frontier.floor(end) == level;) ++end;
        if (std::exchange(before, level) > level && (end == part.end || m_frontier.floor(end) > level))
            surveyValley({begin, end}, found);
    }
    return found;
}

// Nothing waits below a valley's floor, so a piece on it either rests there or has been refused and must move up.
void ExactSearch::surveyValley(Sections valley, Survey& survey) {
    const Bytes level = m_frontier.floor(valley.begin);
    std::fill(&m_choices[valley.begin], &m_choices[valley.end], 0);
    for (const Index index : m_frontier.startingIn(valley)) {
        if (m_frontier.low(index) != level) continue;
        if (m_frontier.rest(index) != level) {
            const Sections moved = m_frontier.refuse(index);
            m_refusals.push_back({moved, moved});
            survey.stranded = hull(survey.stranded, moved);
            continue;
        }
        ++m_choices[m_frontier.piece(index).sections.begin];
        --m_choices[m_frontier.piece(index).sections.end];
    }
    m_meter->spend(2 * std::ssize(m_frontier.startingIn(valley)) + 8 * Work{valley.end - valley.begin});
    int choices = 0;
    for (std::uint32_t section = valley.begin; section < valley.end; ++section) {
        choices += m_choices[section];
        const double cost = costOf(section, choices);
        if (cost < survey.cost) survey = {survey.stranded, valley, section, cost};
    }
}

// A section with room to spare has one more choice: to leave its floor empty.
double ExactSearch::costOf(std::uint32_t section, int choices) const {
    constexpr double decisive = 1e3;
    const double breadth = (choices + (m_frontier.slack(section) > 0 ? 1 : 0)) / m_failures[section];
    if (m_attempt.sectionRule == SectionRule::FewestChoices) return breadth;
    return static_cast<double>(m_frontier.floor(section)) * decisive + breadth;
}

// Whatever lies beneath such a piece in a plan can change places with it.
std::optional<ExactSearch::Index> ExactSearch::spanningPiece(Sections part) const {
    if (!m_attempt.rules.spanning || !m_frontier.isPlain()) return std::nullopt;
    const Bytes level = m_frontier.floor(part.begin);
    const auto first = m_frontier.startingIn({part.begin, part.begin + 1});
    const auto spanning = std::ranges::find_if(first, [&](Index index) {
        return m_frontier.low(index) == level && m_frontier.piece(index).sections.end == part.end;
    });
    const auto isLevel = [&](Index index) {
        return m_frontier.low(index) == Frontier::gone ||
               (m_frontier.low(index) == level && m_frontier.rest(index) == level);
    };
    if (spanning == first.end() || !std::ranges::all_of(m_frontier.startingIn(part), isLevel)) return std::nullopt;
    return *spanning;
}

void ExactSearch::listCandidates(const Survey& survey) {
    const Bytes level = m_frontier.floor(survey.section);
    const auto first = std::ssize(m_candidates);
    for (const Index index : m_frontier.startingIn({survey.valley.begin, survey.section + 1})) {
        if (m_frontier.low(index) == level && m_frontier.piece(index).sections.end > survey.section)
            m_candidates.push_back(index);
    }
    const auto rank = [&](Index index) {
        return std::pair(m_attempt.priorities[indexOf(m_frontier.idOf(index))], index);
    };
    std::ranges::sort(m_candidates.begin() + first, m_candidates.end(), std::greater{}, rank);
    m_meter->spend(30 * (std::ssize(m_candidates) - first));
}

}  // namespace stowage::search
