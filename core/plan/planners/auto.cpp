// Starts from the quick plans, and then has the searches in ../search lower the plan and raise the bound.
#include "core/plan/budget.h"
#include "core/plan/planners/planners.h"
#include "core/plan/search/crew.h"
#include "core/plan/search/pool_search.h"
#include "core/plan/sweep.h"

#include <thread>

namespace stowage {
namespace {

using Clock = std::chrono::steady_clock;
using search::Work;

// The default effort is about two seconds of one core, and a few passes over a large problem.
constexpr Work baseEffort = 1'600'000'000;
constexpr Work effortPerPiece = 2000;

// Ranges that a greedy planner may pass. It turns quadratic when many tensors are live at once.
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

class Campaign {
public:
    Campaign(const Problem& problem, const PlanContext& context)
        : m_problem(problem),
          m_context(context),
          m_packings(packingsByPool(problem)),
          m_threads(context.threads > 0 ? context.threads : std::max(std::thread::hardware_concurrency(), 1U)),
          m_effort(static_cast<Work>(context.search.effort *
                                     static_cast<double>(baseEffort + effortPerPiece * std::ssize(problem.blocks)))) {
        m_pools.reserve(m_packings.size());
        for (const Packing& packing : m_packings) {
            const Plan* start = context.search.start;
            const std::size_t pool = m_pools.size();
            m_pools.emplace_back(packing, start ? offsetsIn(*start, packing) : packBySweep(packing),
                                 start ? start->provedBounds[pool] : problem.pools[pool].lowerBound,
                                 context.search.seed);
        }
    }

    Result<Plan> run() {
        for (std::size_t pool = 0; pool < m_pools.size() && !m_context.search.start; ++pool) openWithQuickPlans(pool);
        for (bool busy = true; busy && mayGoOn();) {
            busy = false;
            for (std::size_t pool = 0; pool < m_pools.size() && mayGoOn(); ++pool) {
                if (isDone(pool)) continue;
                report();
                const Work left = m_context.search.timeLimit ? maxBytes : m_effort - m_spent;
                m_spent += m_pools[pool].advance(enoughFor(pool), left, m_threads, [this] { return isInterrupted(); });
                busy = true;
            }
        }
        if (m_context.stop.stop_requested()) return cancelled();
        return bestPlan();
    }

private:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - m_start).count(); }

    bool isInterrupted() const {
        const SearchOptions& search = m_context.search;
        return m_context.stop.stop_requested() || (search.finishNow && *search.finishNow) ||
               (search.timeLimit && seconds() >= *search.timeLimit);
    }

    bool mayGoOn() const { return !isInterrupted() && (m_context.search.timeLimit || m_spent < m_effort); }

    std::optional<Bytes> enoughFor(std::size_t pool) const {
        return m_context.search.stopWhenFits ? roomFor(m_problem, m_pools, pool) : std::nullopt;
    }

    // When the aim is only to fit, a pool that no capacity binds is done from the start.
    bool isDone(std::size_t pool) const {
        const bool unbounded =
            m_context.search.stopWhenFits && !m_problem.document.options.capacity.empty() && !enoughFor(pool);
        return unbounded || m_pools[pool].height() <= std::max(m_pools[pool].bound(), enoughFor(pool).value_or(0));
    }

    void openWithQuickPlans(std::size_t pool) {
        const Packing& packing = m_packings[pool];
        std::vector<const GreedyRule*> rules;
        for (const Planner& planner : planners()) {
            if (planner.greedy) rules.push_back(planner.greedy);
        }
        const std::int64_t limit = baseGreedyLimit + greedyLimitPerPiece * std::ssize(packing.pieces);
        const auto givesUp = [&](std::int64_t work) { return work > limit || isInterrupted(); };
        // Two at a time, which bounds the memory. If neither finishes, the others would not.
        for (std::size_t first = 0; first < rules.size() && !isDone(pool) && !isInterrupted(); first += 2) {
            if (packing.pieces.size() >= 10 * leastForThreads) report();
            std::vector<std::optional<Offsets>> plans(std::min<std::size_t>(2, rules.size() - first));
            search::runTasks(plans.size(), packing.pieces.size() < leastForThreads ? 1 : m_threads,
                             [&](std::size_t index) {
                                 plans[index] = packGreedily(m_problem, packing, *rules[first + index], {}, givesUp);
                             });
            if (std::erase(plans, std::nullopt) == 2) return;
            for (const auto& offsets : plans) m_pools[pool].offer(*offsets);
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

    // Showing a plan costs time, so they come no faster than people can follow, and take a small share of it.
    void report() {
        constexpr double leastPause = 0.2;
        SearchProgress progress{.fraction = m_context.search.timeLimit
                                                ? seconds() / *m_context.search.timeLimit
                                                : static_cast<double>(m_spent) / static_cast<double>(m_effort + 1)};
        for (const search::PoolSearch& pool : m_pools) {
            progress.total += pool.height();
            progress.bound += pool.bound();
        }
        if (m_context.onSearch) m_context.onSearch(progress);
        const double now = seconds();
        if (!m_context.onInterim || now < m_nextInterim || progress.total - progress.bound >= m_shownGap) return;
        m_shownGap = progress.total - progress.bound;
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
    Work m_spent = 0;
    double m_nextInterim = 0.002;  // A search that is over sooner needs none.
    Bytes m_shownGap = maxBytes;
};

}  // namespace

Result<Plan> planAuto(const Problem& problem, const PlanContext& context) {
    return Campaign(problem, context).run();
}

}  // namespace stowage
