#include "ui/document/explaining.h"

namespace stowage::ui {
namespace {

// The worst first.
std::vector<LiveGroup> splittersOf(const Problem& problem, const Explanation& explanation) {
    std::map<BlockId, LiveBlock> live;
    for (const LiveBlock& presence : explanation.live) live[presence.block] = presence;
    std::vector<LiveGroup> shares;
    shares.reserve(explanation.allocator->splitters.size());
    for (const BlockId block : explanation.allocator->splitters)
        shares.push_back(groupLiveBlocks(problem, std::array{live[block]}, GroupBy::Tensor).front());
    return shares;
}

Account accountOf(const ScenePtr& scene, Step step, std::optional<Listing> wanted, const Account* earlier) {
    const Problem& problem = scene->problem();
    Account account{.scene = scene, .explanation = explain(scene->solution(), step), .offered = {GroupBy::Tensor}};
    const Explanation& explanation = account.explanation;
    account.overview = earlier && &earlier->scene->problem() == &problem ? earlier->overview : overviewOf(problem);

    for (const GroupBy by : {GroupBy::OpType, GroupBy::Module, GroupBy::Source}) {
        if (anyHasGroup(problem, by)) account.offered.emplace_back(by);
    }
    account.listing = usualGroupingOf(problem);
    if (explanation.allocator && !explanation.allocator->splitters.empty()) {
        account.offered.emplace_back();
        if (explanation.failure && explanation.diagnosis->cause == Diagnosis::Cause::Fragmentation)
            account.listing.reset();
    }
    if (wanted && std::ranges::count(account.offered, *wanted) > 0) account.listing = *wanted;
    account.shares = account.listing ? groupLiveBlocks(problem, explanation.live, *account.listing)
                                     : splittersOf(problem, explanation);
    return account;
}

}  // namespace

Explaining::Explaining(const Session& session, const Planning& planning) : m_planning(planning) {
    // The plan is drawn first.
    m_delay.setSingleShot(true);
    m_delay.setInterval(30);
    connect(&m_delay, &QTimer::timeout, this, &Explaining::restart);
    connect(&planning, &Planning::sceneChanged, this, &Explaining::takeScene);
    connect(&session, &Session::opened, this, [this] {
        m_chosenListing.reset();
        m_justOpened = true;
    });
}

void Explaining::setStep(std::optional<Step> step) {
    if (std::exchange(m_step, step) == step) return;
    restart();
    Q_EMIT moved();
}

Step Explaining::stepIn(const Problem& problem) const {
    return m_step && plannedSteps(problem).contains(*m_step) ? *m_step : problem.live.peakStep;
}

void Explaining::setListing(Listing listing) {
    m_chosenListing = listing;
    restart();
}

void Explaining::takeScene() {
    const ScenePtr& scene = m_planning.scene();
    if (!scene) {
        restart();
        return;
    }
    const auto& pool = scene->problem().document.options.pool;
    if (std::exchange(m_justOpened, false) || pool != m_pool)
        m_step = scene->failures().empty() ? std::nullopt : std::optional(scene->failures().front().request->step);
    m_pool = pool;
    m_jobs.cancel();
    m_busy = true;
    if (!m_delay.isActive()) m_delay.start();
}

void Explaining::restart() {
    m_delay.stop();
    m_jobs.cancel();
    const ScenePtr& scene = m_planning.scene();
    if (!scene) {
        take(nullptr);
        return;
    }
    m_busy = true;
    m_jobs.start(
        [this, scene, step = stepIn(scene->problem()), wanted = m_chosenListing, earlier = m_account](const Job& job) {
            job.post([this, account = std::make_shared<const Account>(accountOf(scene, step, wanted, earlier.get()))] {
                take(account);
            });
        });
}

void Explaining::take(std::shared_ptr<const Account> account) {
    m_account = std::move(account);
    m_busy = false;
    Q_EMIT accountChanged();
}

}  // namespace stowage::ui
