#pragma once

#include "core/base/rng.h"
#include "core/plan/search/partition_cache.h"

namespace stowage::search {

// Decides whether a packing fits a capacity, by depth-first search with constraint propagation and backjumping.
//
// Like MiniMalloc, it looks only at canonical plans, in which no piece can move down. That loses no solution. Each node
// picks a section in a valley (a range of sections whose floor is lower than its neighbours') and branches on which
// piece lies on the floor there. The last branch postpones all the candidates. Whenever the unplaced pieces fall into
// partitions that share no section, each is solved on its own. docs/auto.md says why each rule is sound.
class ExactSearch {
public:
    enum class Feasibility : std::uint8_t { Fits, Impossible, Unknown };
    // How a node picks the section to branch on.
    enum class SectionRule : std::uint8_t { FewestChoices, Lowest };

    // Each pruning rule can be switched off, so that tests can tell which one is at fault.
    struct Rules {
        bool symmetry = true;  // Of identical pieces, only one is tried.
        bool spanning = true;  // On a level floor, a piece that spans the partition goes first.
        bool backjump = true;  // A choice that played no part in a failure has no alternatives tried.
    };

    // One thing that the search does, for a replay.
    struct Move {
        enum class Kind : std::uint8_t { Place, DeadEnd, TakeBack };

        Kind kind{};
        PieceId piece{};            // A dead end has no piece,
        std::uint32_t section = 0;  // but the section whose pieces no longer fit.
        Bytes offset = 0;
    };

    struct Parameters {
        Bytes capacity = 0;
        std::span<const double> priorities;  // One for each piece. The highest is tried first.
        SectionRule sectionRule{};
        std::int64_t nodeLimit = 0;
        Rules rules;
        std::vector<Move>* log = nullptr;
    };

    // The unpinned pieces must be sorted by their first sections. The capacity applies only to them.
    explicit ExactSearch(const Packing& packing);

    Feasibility run(const Parameters& parameters, Rng& rng, WorkBudget& budget);

    // The plan that was found, once run() has returned Verdict::Fits.
    const Offsets& offsets() const { return m_offsets; }

private:
    using Index = PartialPacking::Index;

    // If the verdict is Impossible, the unplaced pieces in the conflict's sections are enough to make it so.
    struct Outcome {
        Feasibility feasibility = Feasibility::Fits;
        SectionRange conflict;
    };

    struct Trial {
        Outcome outcome;
        bool inConflict = false;  // Whether placing the piece moved any piece of the conflict.
    };

    // The sections of pieces that were postponed, and the sections whose pieces forced that.
    struct Postponement {
        SectionRange changed;
        SectionRange cause;
    };

    // The section that a node branches on. It must be chosen again if any pieces were postponed during the choice.
    struct BranchPoint {
        SectionRange postponed;  // The hull of those pieces.
        SectionRange valley;
        std::uint32_t section = 0;
        double cost = std::numeric_limits<double>::infinity();
    };

    Outcome solvePartitions(SectionRange range);
    Outcome solvePartition(SectionRange partition);
    Outcome branch(SectionRange partition);
    // Tries the candidates from `first` on. If each fails in a conflict that it is part of, this postpones them all and
    // returns nothing.
    std::optional<Outcome> tryCandidates(std::size_t first, SectionRange partition);
    Trial tryPiece(Index index, SectionRange partition);
    Outcome failAt(std::uint32_t section);
    BranchPoint chooseBranchPoint(SectionRange partition);
    void considerValley(SectionRange valley, BranchPoint& point);
    double costOf(std::uint32_t section, int choices) const;
    std::optional<Index> spanningPiece(SectionRange partition) const;
    void listCandidates(const BranchPoint& point);

    PartialPacking m_state;
    Offsets m_offsets;
    Parameters m_parameters;
    WorkBudget* m_budget = nullptr;
    std::vector<double> m_conflictWeights;  // A conflict weight for each section. The heaviest are branched on first.
    std::vector<int> m_choices;  // The number of candidates in each section of a valley, as a difference array.
    PartitionCache m_cache;

    // These three are stacks, shared by all the nodes on the current path.
    std::vector<Index> m_candidates;
    std::vector<SectionRange> m_partitions;
    std::vector<Postponement> m_postponements;
};

}  // namespace stowage::search
