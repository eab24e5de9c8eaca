// An anytime planner. It starts from the best of online best fit and the greedy planners, and then the searches in
// ../search lower the plan and raise the bound until the two meet or the effort is spent.
#include "core/plan/budget.h"
#include "core/plan/online_best_fit.h"
#include "core/plan/planners/planners.h"
#include "core/plan/search/pool_search.h"
#include "core/plan/search/thread_pool.h"
#include "core/plan/search_record.h"

#include <chrono>

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;
using search::Work;

// The default effort is a second or two of one core, and a few passes over a large problem.
constexpr Work baseEffort = 1'600'000'000;
constexpr Work effortPerPiece = 6000;

constexpr std::size_t leastForSearchFirst = 100'000;
constexpr Work firstEffortPerPiece = 6000;

// How many address ranges a greedy planner may look at. It turns quadratic when many tensors are live at once.
constexpr std::int64_t baseGreedyLimit = 20'000'000;
constexpr std::int64_t greedyLimitPerPiece = 300;

// With fewer pieces, the greedy plans come so soon that threads only cost time.
constexpr std::size_t leastForThreads = 500;

// The most that a pool may take and still fit, with the other pools as they are.
std::optional<Bytes> roomFor(const Problem& problem, std::span<const search::PoolSearch> pools, std::size_t pool) {
    std::vector<Arena> arenas;
    arenas.reserve(pools.size());
    for (std::size_t each = 0; each < pools.size(); ++each)
        arenas.push_back({problem.pools[each].id, pools[each].height()});
    std::optional<Bytes> room;
    for (const Budget& budget : budgetsOf(problem, arenas)) {
        const Bytes allowed = pools[pool].height() + budget.spare();
        if (budget.pool == allPools || budget.pool == problem.document.pools[problem.pools[pool].id])
            room = std::min(allowed, room.value_or(allowed));
    }
    return room;
}

Offsets offsetsIn(const Plan& plan, const Packing& packing) {
    Offsets offsets;
    for (const Piece& piece : packing.pieces) offsets.append(plan.placements[piece.block].offset);
    return offsets;
}

class AnytimeSearch {
public:
    AnytimeSearch(const Problem& problem, const PlanContext& context)
        : m_problem(problem),
          m_context(context),
          m_packings(packingsByPool(problem)),
          m_threads(threadsOf(context)),
          m_effort(static_cast<Work>(context.search.effort *
                                     static_cast<double>(baseEffort + effortPerPiece * std::ssize(problem.blocks)))) {
        m_pools.reserve(m_packings.size());
        const Plan* start = context.search.start;
        for (std::size_t pool = 0; pool < m_packings.size(); ++pool) {
            const Packing& packing = m_packings[pool];
            const Offsets offsets = start ? offsetsIn(*start, packing) : packOnlineBestFit(packing);
            const Bytes bound = start ? start->provedBounds[pool] : problem.pools[pool].lowerBound;
            m_pools.emplace_back(packing, offsets, bound, context.search.seed);
        }
    }

    Result<Plan> run() {
        startRecord();
        if (!m_context.search.start) {
            // The greedy planners take seconds on a large problem, and are needless if a short search finds the
            // optimum.
            if (m_problem.blocks.size() >= leastForSearchFirst)
                searchUntil(std::min(m_effort, firstEffortPerPiece * std::ssize(m_problem.blocks)));
            for (std::size_t pool = 0; pool < m_pools.size(); ++pool) tryGreedyPlanners(pool);
        }
        searchUntil(m_context.search.timeLimit ? maxBytes : m_effort);
        if (m_context.stop.stop_requested()) return cancelled();
        Plan plan = bestPlan();
        m_record.stoppedAtCapacity = m_context.search.stopWhenFits && !m_problem.document.options.capacity.empty() &&
                                     !exceedsCapacity(m_problem, plan.arenas);
        plan.searchRecord = std::make_shared<const SearchRecord>(std::move(m_record));
        return plan;
    }

private:
    void searchUntil(Work limit) {
        const auto mayContinue = [&] { return m_spent < limit && !isInterrupted(); };
        for (bool busy = true; busy && mayContinue();) {
            busy = false;
            for (std::size_t pool = 0; pool < m_pools.size() && mayContinue(); ++pool) {
                if (isDone(pool)) continue;
                report();
                const Work left = m_context.search.timeLimit ? maxBytes : m_effort - m_spent;
                m_spent +=
                    m_pools[pool].advance(capacityFor(pool), left, m_threads, [this] { return isInterrupted(); });
                recordChanges(m_pools[pool].lastMethod());
                busy = true;
            }
        }
    }

    SearchProgress progress() const {
        SearchProgress sums{fractionDone()};
        for (const search::PoolSearch& pool : m_pools) {
            sums.total += pool.height();
            sums.bound += pool.bound();
        }
        return sums;
    }

    // A longer search goes on with the story of the one before.
    void startRecord() {
        const Plan* start = m_context.search.start;
        if (start && start->searchRecord) {
            m_record = *start->searchRecord;
            return;
        }
        const SearchProgress now = progress();
        m_record.firstBound = now.bound;
        addEvent({SearchRecord::Event::Kind::FirstPlan, start ? "an earlier search" : "online best fit", now.total,
                  now.bound});
    }

    void recordChanges(std::string_view method) {
        using enum SearchRecord::Event::Kind;
        const SearchProgress now = progress();
        const SearchRecord::Event before = m_record.events.back();
        if (now.total < before.total) addEvent({Improvement, method, now.total, before.bound});
        if (now.bound > before.bound) addEvent({HigherBound, {}, now.total, now.bound});
    }

    void addEvent(SearchRecord::Event event) {
        constexpr std::size_t mostPlacementsKept = 500'000;
        if ((m_record.events.size() + 1) * m_problem.blocks.size() <= mostPlacementsKept)
            event.plan = std::make_shared<const Plan>(bestPlan());
        m_record.events.push_back(std::move(event));
    }

    double seconds() const { return std::chrono::duration<double>(Clock::now() - m_start).count(); }

    bool isInterrupted() const {
        const SearchOptions& search = m_context.search;
        return m_context.stop.stop_requested() || (search.finishNow && *search.finishNow) ||
               (search.timeLimit && seconds() >= *search.timeLimit);
    }

    // The height at which a pool's search may stop, if the aim is only to fit.
    std::optional<Bytes> capacityFor(std::size_t pool) const {
        return m_context.search.stopWhenFits ? roomFor(m_problem, m_pools, pool) : std::nullopt;
    }

    // When the aim is only to fit, a pool that no capacity binds is done from the start.
    bool isDone(std::size_t pool) const {
        const bool unbounded =
            m_context.search.stopWhenFits && !m_problem.document.options.capacity.empty() && !capacityFor(pool);
        return unbounded || m_pools[pool].height() <= std::max(m_pools[pool].bound(), capacityFor(pool).value_or(0));
    }

    void tryGreedyPlanners(std::size_t pool) {
        const Packing& packing = m_packings[pool];
        std::vector<const Planner*> rules;
        for (const Planner& planner : planners()) {
            if (planner.greedy) rules.push_back(&planner);
        }
        const std::int64_t limit = baseGreedyLimit + greedyLimitPerPiece * std::ssize(packing.pieces);
        const auto givesUp = [&](std::int64_t work) { return work > limit || isInterrupted(); };
        const unsigned threads = packing.pieces.size() < leastForThreads ? 1 : m_threads;
        // The planners run two at a time, which bounds the memory. If neither of a pair finishes, the others would not.
        for (std::size_t first = 0; first < rules.size() && !isDone(pool) && !isInterrupted(); first += 2) {
            if (packing.pieces.size() >= 10 * leastForThreads) report();
            std::vector<std::optional<Offsets>> plans(std::min<std::size_t>(2, rules.size() - first));
            search::parallelFor(plans.size(), threads, [&](std::size_t index) {
                plans[index] = packGreedily(m_problem, packing, *rules[first + index]->greedy, {}, givesUp);
            });
            if (std::ranges::count_if(plans, std::logical_not()) == 2) return;
            for (std::size_t index = 0; index < plans.size(); ++index) {
                if (plans[index]) m_pools[pool].offer(*plans[index]);
                recordChanges(rules[first + index]->title);
            }
        }
    }

    Plan bestPlan() const {
        std::vector<Offsets> offsets;
        offsets.reserve(m_pools.size());
        for (const search::PoolSearch& pool : m_pools) offsets.push_back(pool.offsets());
        Plan plan = assemblePlan(m_problem, m_packings, offsets);
        for (const search::PoolSearch& pool : m_pools) plan.provedBounds.push_back(pool.bound());
        return plan;
    }

    double fractionDone() const {
        if (m_context.search.timeLimit) return seconds() / *m_context.search.timeLimit;
        return static_cast<double>(m_spent) / static_cast<double>(m_effort + 1);
    }

    // Showing a plan costs time. So interim plans come no faster than people can follow, and take at most a fifth of
    // the time.
    void report() {
        constexpr double leastPause = 0.2;
        const SearchProgress sums = progress();
        if (m_context.onSearch) m_context.onSearch(sums);
        const double now = seconds();
        const Bytes gap = sums.total - sums.bound;
        if (!m_context.onInterim || now < m_nextInterim || gap >= m_shownGap) return;
        m_shownGap = gap;
        m_context.onInterim(bestPlan());
        m_nextInterim = seconds() + std::max(leastPause, 4 * (seconds() - now));
    }

    const Problem& m_problem;
    const PlanContext& m_context;
    const Clock::time_point m_start = Clock::now();
    const std::vector<Packing> m_packings;
    const unsigned m_threads;
    const Work m_effort;
    std::vector<search::PoolSearch> m_pools;
    SearchRecord m_record;
    Work m_spent = 0;
    double m_nextInterim = 0.002;  // A search that ends sooner than this shows no interim plan.
    Bytes m_shownGap = maxBytes;
};

}  // namespace

Result<Plan> planAuto(const Problem& problem, const PlanContext& context) {
    return AnytimeSearch(problem, context).run();
}

}  // namespace stowage
