// The best of a quick sweep and of every greedy planner that finishes within a fixed amount of work, pool by pool.
#include "core/plan/planners/planners.h"
#include "core/plan/sweep.h"

#include <future>
#include <thread>

namespace stowage {
namespace {

// Ranges that one greedy planner may pass, a few seconds' worth. They turn quadratic when many tensors are live.
constexpr std::int64_t greedyWorkLimit = 400'000'000;

// With fewer blocks, the answer comes so soon that threads, and interim plans, only cost time.
constexpr std::size_t leastForThreads = 500;
constexpr std::size_t leastForInterimPlans = 5000;

std::vector<const GreedyRule*> greedyRules() {
    std::vector<const GreedyRule*> rules;
    for (const Planner& planner : planners()) {
        if (planner.greedy) rules.push_back(planner.greedy);
    }
    return rules;
}

// Holds the best offsets of each pool. Attempts are offered in a fixed order and must be strictly better to count,
// so the result does not depend on how many of them ran at once.
class Contest {
public:
    explicit Contest(const Problem& problem) : m_problem(problem), m_packings(packingsByPool(problem)) {
        for (const Packing& packing : m_packings) m_best.push_back(packBySweep(packing));
    }

    using Attempt = std::vector<std::optional<Offsets>>;

    std::vector<bool> openPools() const {
        std::vector<bool> open;
        open.reserve(m_best.size());
        for (std::size_t pool = 0; pool < m_best.size(); ++pool)
            open.push_back(heightOf(m_packings[pool], m_best[pool]) > m_problem.pools[pool].lowerBound);
        return open;
    }

    Attempt attempt(const GreedyRule& rule, const std::vector<bool>& pools, const std::stop_token& stop) const {
        Attempt offsets(pools.size());
        for (std::size_t pool = 0; pool < pools.size(); ++pool) {
            if (pools[pool])
                offsets[pool] = packGreedily(m_problem, m_packings[pool], rule, {.stop = stop}, greedyWorkLimit);
        }
        return offsets;
    }

    bool offer(Attempt offsets) {
        bool improved = false;
        for (std::size_t pool = 0; pool < m_best.size(); ++pool) {
            const Packing& packing = m_packings[pool];
            if (!offsets[pool] || heightOf(packing, *offsets[pool]) >= heightOf(packing, m_best[pool])) continue;
            m_best[pool] = std::move(*offsets[pool]);
            improved = true;
        }
        return improved;
    }

    Plan bestPlan() const { return assemblePlan(m_problem, m_packings, m_best); }

private:
    const Problem& m_problem;
    std::vector<Packing> m_packings;
    std::vector<Offsets> m_best;
};

}  // namespace

Result<Plan> planAuto(const Problem& problem, const PlanContext& context) {
    const bool large = problem.blocks.size() >= leastForInterimPlans;
    const unsigned cores = context.threads > 0 ? context.threads : std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t atOnce = problem.blocks.size() >= leastForThreads ? cores : 1;
    const auto rules = greedyRules();

    Contest contest(problem);
    bool improved = true;
    for (std::size_t next = 0; next < rules.size();) {
        const std::vector<bool> open = contest.openPools();
        if (std::ranges::find(open, true) == open.end()) break;
        if (large && std::exchange(improved, false) && context.onInterim) context.onInterim(contest.bestPlan());
        std::vector<std::future<Contest::Attempt>> attempts;
        for (; next < rules.size() && attempts.size() < atOnce; ++next) {
            const auto where = attempts.empty() ? std::launch::deferred : std::launch::async;
            attempts.push_back(
                std::async(where, [&, rule = rules[next]] { return contest.attempt(*rule, open, context.stop); }));
        }
        for (auto& attempt : attempts) improved = contest.offer(attempt.get()) || improved;
        if (context.stop.stop_requested()) return cancelled();
        if (context.onProgress) context.onProgress(static_cast<double>(next) / static_cast<double>(rules.size()));
    }
    return contest.bestPlan();
}

}  // namespace stowage
