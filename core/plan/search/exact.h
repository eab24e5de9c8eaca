#pragma once

#include "core/plan/search/solved_parts.h"

namespace stowage::search {

// Decides whether a packing fits a capacity, depth first. It looks only at plans in which nothing can sink, which
// loses none: it picks a section at the bottom of a valley and tries each piece that could lie on the floor there,
// and last, that none does.
class ExactSearch {
public:
    enum class Verdict : std::uint8_t { Fits, Impossible, Unknown };
    enum class SectionRule : std::uint8_t { FewestChoices, Lowest };

    // Each can be switched off, so that tests can tell which one is at fault.
    struct Rules {
        bool twins = true;     // Of identical pieces, only one is tried.
        bool spanning = true;  // On a level floor, a piece that spans everything goes first.

        bool backjump = true;  // A choice that played no part in a failure is not made again differently.
    };

    struct Attempt {
        Bytes capacity = 0;
        std::span<const double> priorities;  // By piece; the highest is tried first.
        SectionRule sectionRule{};
        std::int64_t nodes = 0;  // After which it gives up.
        Rules rules;
    };

    // The free pieces must be in the order of their first sections. The capacity binds only those.
    explicit ExactSearch(const Packing& packing);

    Verdict run(const Attempt& attempt, Dice& dice, Meter& meter);

    // After Verdict::Fits.
    const Offsets& offsets() const { return m_offsets; }

private:
    using Index = Frontier::Index;

    // An impossible outcome names the sections whose waiting pieces are enough to make it so.
    struct Outcome {
        Verdict verdict = Verdict::Fits;
        Sections conflict;
    };

    struct Trial {
        Outcome outcome;
        bool mattered = false;  // Whether the piece changed any piece of the conflict.
    };

    // Pieces that were moved up, and the sections whose pieces left no other way.
    struct Refusal {
        Sections changed;
        Sections because;
    };

    // What the floors of a part look like.
    struct Survey {
        Sections stranded;  // Covers the refused pieces that it has moved up. If there were any, the rest is void.
        Sections valley;
        std::uint32_t section = 0;
        double cost = std::numeric_limits<double>::infinity();
    };

    Outcome solveParts(Sections run);
    Outcome solvePart(Sections part);
    Outcome branch(Sections part);
    std::optional<Outcome> tryCandidates(std::size_t first, Sections part);
    Trial tryPiece(Index index, Sections part);
    Outcome failAt(std::uint32_t section);
    Survey survey(Sections part);
    void surveyValley(Sections valley, Survey& survey);
    double costOf(std::uint32_t section, int choices) const;
    std::optional<Index> spanningPiece(Sections part) const;
    void listCandidates(const Survey& survey);

    Frontier m_frontier;
    Offsets m_offsets;
    Attempt m_attempt;
    Meter* m_meter = nullptr;
    std::vector<double> m_failures;  // By section. Those that fail most are decided first.
    std::vector<int> m_choices;
    std::vector<Index> m_candidates;  // Those of all open nodes, as a stack.
    std::vector<Sections> m_parts;    // The same.
    std::vector<Refusal> m_refusals;  // The same.
    SolvedParts m_solved;
};

}  // namespace stowage::search
