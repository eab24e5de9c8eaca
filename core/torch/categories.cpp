#include "core/torch/categories.h"

#include "core/torch/phases.h"
#include "core/torch/recorded_run.h"

namespace stowage {
namespace {

using Category = MemoryCategory;

// Blocks can stand for each other only if they are on one device and have one size.
using SizeKey = std::pair<PoolId, Bytes>;
using SizeCounts = std::map<SizeKey, std::size_t>;

class Categoriser {
public:
    Categoriser(const Document& document, const StackRoles& roles) : m_run(document), m_roles(roles) {}

    IdVector<TensorId, Category> run() {
        for (const TensorId block : m_run.document().tensors.ids()) m_categories.append(categoryByPhase(block));
        separateKeptResults();
        matchWithGradients();
        for (const auto& [phase, steps] : m_run.trace().phases) {
            if (phase == Phase::Optimizer) followReplacedParameters(steps);
        }
        return std::move(m_categories);
    }

private:
    SizeKey keyOf(TensorId block) const { return {m_run[block].pool, m_run[block].size.value_or(0)}; }

    Category categoryByPhase(TensorId block) const {
        const TensorDetails& details = *m_run[block].details;
        const StackFacts facts = m_roles[details.stack];
        const Lifetime life = m_run.stepsOf(block);
        if (facts.isBlasWorkspace) return Category::Temporaries;
        if (m_roles[details.freeStack].role == StackRole::ZeroingGradients) return Category::Gradients;
        if (life.first == 0) return categoryOfOlder(block, facts);
        const PhaseSpan* span = phaseAt(m_run.trace(), life.first);
        if (!span) return categoryBetweenPhases(block, facts.role);

        const bool outlastsPhase = life.last >= span->steps.last;
        if (span->phase == Phase::Forward) return outlastsPhase ? Category::Activations : Category::Temporaries;
        if (span->phase == Phase::Backward) {
            if (facts.isCheckpointed) return Category::Activations;
            return outlastsPhase ? Category::Gradients : Category::Temporaries;
        }
        const bool isCutShort = m_run.failureFrom(life.first) == span->steps.last;
        return outlastsPhase && !(isCutShort && facts.isForeach) ? Category::OptimizerState : Category::Temporaries;
    }

    static std::optional<Category> categoryOfSetup(StackRole role) {
        if (role == StackRole::BuildingModel) return Category::Parameters;
        if (role == StackRole::BuildingOptimizer || role == StackRole::OptimizerStep) return Category::OptimizerState;
        return role == StackRole::BuildingGradientBuckets ? std::optional(Category::Gradients) : std::nullopt;
    }

    // A snapshot keeps the stacks of the blocks that still exist at its end, even if it has dropped their events.
    Category categoryOfOlder(TensorId block, StackFacts facts) const {
        if (const auto category = categoryOfSetup(facts.role)) return *category;
        if (facts.role == StackRole::Backward) return Category::Gradients;
        const bool isSaved = facts.role == StackRole::Forward || m_run.isFreedIn(block, Phase::Backward);
        return isSaved ? Category::Activations : Category::Unknown;
    }

    Category categoryBetweenPhases(TensorId block, StackRole role) const {
        const Lifetime life = m_run.stepsOf(block);
        const PhaseSpan* pass = m_run.next(Phase::Forward, life.first);
        const bool reachesPass = pass && life.last >= pass->steps.first;
        if (!reachesPass && m_run.isFreed(block)) return Category::Temporaries;
        return categoryOfSetup(role).value_or(reachesPass ? Category::Inputs : Category::Unknown);
    }

    // A call between the passes whose blocks stay for good keeps results, and does not feed the model.
    void separateKeptResults() {
        const PhaseSpan* firstPass = m_run.next(Phase::Forward, -1);
        if (!firstPass) return;
        std::vector<TensorId> kept;
        std::set<std::optional<StackId>> keepers;
        for (const TensorId block : m_run.allocatedIn({firstPass->steps.first, maxStep})) {
            if (m_categories[block] != Category::Inputs || m_run.isFreed(block)) continue;
            kept.push_back(block);
            const PhaseSpan* pass = m_run.next(Phase::Forward, m_run.stepsOf(block).first);
            if (m_run.next(Phase::Forward, pass->steps.first)) keepers.insert(m_run[block].details->stack);
        }
        for (const TensorId block : kept) {
            if (keepers.contains(m_run[block].details->stack)) m_categories[block] = Category::Unknown;
        }
    }

    // Returns the sizes of the gradients of the backward pass that leaves the most bytes of them.
    SizeCounts gradientSizes() const {
        std::pair<double, SizeCounts> fullest;
        for (const auto& [phase, steps] : m_run.trace().phases) {
            if (phase != Phase::Backward) continue;
            std::pair<double, SizeCounts> pass;
            for (const TensorId block : m_run.allocatedIn(steps)) {
                if (m_categories[block] != Category::Gradients) continue;
                pass.first += static_cast<double>(keyOf(block).second);
                ++pass.second[keyOf(block)];
            }
            if (pass.first > fullest.first) fullest = std::move(pass);
        }
        return std::move(fullest.second);
    }

    // Each gradient has a parameter of its size, and an optimizer keeps a few more tensors of that size. That places
    // the lasting blocks whose call stacks say nothing.
    void matchWithGradients() {
        const SizeCounts gradients = gradientSizes();
        if (gradients.empty()) return;
        const Lifetime backward = m_run.next(Phase::Backward, -1)->steps;
        SizeCounts parameters;
        std::map<SizeKey, std::vector<TensorId>> candidates;
        for (const TensorId block : m_run.allocatedIn({0, backward.first - 1})) {
            if (!gradients.contains(keyOf(block))) continue;
            Category& category = m_categories[block];
            const bool lasts = m_run.stepsOf(block).last >= backward.last;
            const bool mayBeSetup =
                category == Category::Inputs || (category == Category::Activations && !m_roles.showsForwardCalls());
            if (category == Category::Parameters && lasts) ++parameters[keyOf(block)];
            if (category == Category::Unknown && !lasts) category = Category::Gradients;
            if (category == Category::Unknown || (mayBeSetup && !m_run.isFreed(block)))
                candidates[keyOf(block)].push_back(block);
        }

        constexpr std::size_t mostStatesOfParameter = 3;
        const bool hasOptimizer = !optimizerStepEnds(m_run.trace()).empty();
        for (const auto& [key, blocks] : candidates) {
            const std::size_t count = gradients.at(key);
            const std::size_t missing = std::min(count - std::min(parameters[key], count), blocks.size());
            const std::size_t states =
                hasOptimizer ? std::min((blocks.size() - missing) / count, mostStatesOfParameter) : 0;
            for (std::size_t index = 0; index < missing + states * count; ++index)
                m_categories[blocks[index]] = index < missing ? Category::Parameters : Category::OptimizerState;
        }
    }

    // An optimizer that does not work in place makes new parameters, and frees the old ones.
    void followReplacedParameters(Lifetime steps) {
        for (const TensorId block : m_run.allocatedIn({m_parametersFrom, steps.first - 1})) {
            if (m_categories[block] == Category::Parameters && m_run.isFreed(block))
                m_parametersByEnd.emplace(m_run.stepsOf(block).last + 1, block);
        }
        m_parametersFrom = steps.first;
        SizeCounts freed;
        for (auto entry = m_parametersByEnd.lower_bound(steps.first);
             entry != m_parametersByEnd.end() && entry->first <= steps.last; ++entry)
            ++freed[keyOf(entry->second)];
        for (const TensorId block : m_run.allocatedIn(steps)) {
            const auto left = freed.find(keyOf(block));
            if (m_categories[block] != Category::OptimizerState || left == freed.end() || left->second == 0) continue;
            --left->second;
            m_categories[block] = Category::Parameters;
        }
    }

    RecordedRun m_run;
    const StackRoles& m_roles;
    IdVector<TensorId, Category> m_categories;
    std::multimap<Step, TensorId> m_parametersByEnd;  // It has those that were allocated before m_parametersFrom.
    Step m_parametersFrom = 0;
};

}  // namespace

void categorise(Document& document) {
    const StackRoles roles(*document.trace);
    std::vector<PhaseSpan> phases = findPhases(document, roles);
    if (phases.empty()) return;
    document.trace.set(&Trace::phases, std::move(phases));
    const auto categories = Categoriser(document, roles).run();
    for (const TensorId block : categories.ids()) document.tensors.edit(block).category = categories[block];
}

}  // namespace stowage
