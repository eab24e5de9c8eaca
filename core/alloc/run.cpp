#include "core/alloc/run.h"

#include "core/base/text.h"

#include <unordered_map>

namespace stowage {

// Resolves the names of a script, and passes its requests on to an allocator.
class ScriptRun::Player {
public:
    Player(ScriptRun& run, Allocator& allocator) : m_run(run), m_allocator(allocator) {}

    Outcome serve(std::uint32_t index) {
        const ScriptRequest& request = m_run.m_script.requests[index];
        if (request.emptiesCache()) {
            m_allocator.emptyCache();
            return {.allocation = index};
        }
        Named& named = m_names[request.name];
        if (const Status valid = check(request, named.state); !valid) {
            m_run.m_mistakes[index] = valid.error().message;
            m_run.m_moments.push_back({Moment::Kind::Mistake});
            return {.allocation = index};
        }
        if (request.size) {
            named = {State::InUse, index, m_allocator.allocate(*request.size, request.stream)};
            if (named.place) return {named.place->address, named.place->segment, index};
            named.state = State::Refused;
            m_run.m_failures.push_back(index);
            m_run.m_moments.push_back({Moment::Kind::Full});
            return {.allocation = index};
        }
        named.state = State::Freed;
        if (!named.place) return {.allocation = index};
        m_allocator.release(*named.place, *m_run.m_script.requests[named.request].size);
        return {named.place->address, named.place->segment, named.request};
    }

private:
    enum class State : std::uint8_t { Unknown, InUse, Freed, Refused };

    // What became of the latest request to allocate a name.
    struct Named {
        State state = State::Unknown;
        std::uint32_t request = 0;
        std::optional<Place> place;
    };

    // Freeing what was refused is no mistake, since another allocator may serve the same script.
    static Status check(const ScriptRequest& request, State state) {
        if (request.size == 0) return fail("a request must be for at least 1 byte");
        if (request.size) return state == State::InUse ? fail("{} is still in use", inQuotes(request.name)) : Status{};
        if (state == State::Unknown) return fail("nothing named {} has been allocated", inQuotes(request.name));
        if (state == State::Freed) return fail("{} has been freed already", inQuotes(request.name));
        return {};
    }

    ScriptRun& m_run;
    Allocator& m_allocator;
    std::unordered_map<std::string_view, Named> m_names;
};

void ScriptRun::play(const std::stop_token& stop) {
    play(*m_script.config.type->make(m_script.config, log()), stop);
}

void ScriptRun::play(Allocator& allocator, const std::stop_token& stop) {
    m_checkpoints[0] = advance({}, 0, m_moments.size());
    m_peakReserved = m_initialUsage.reserved = allocator.reserved();
    m_moments.clear();
    Player player(*this, allocator);
    m_outcomes.reserve(m_script.requests.size());
    for (std::uint32_t index = 0; index < m_script.requests.size() && !stop.stop_requested(); ++index) {
        Outcome outcome = player.serve(index);
        if (m_moments.size() == startOf(index)) m_moments.push_back({Moment::Kind::Idle});
        outcome.end = m_moments.size();
        outcome.usage.reserved = allocator.reserved();
        m_peakReserved = std::max(m_peakReserved, outcome.usage.reserved);
        for (std::size_t at = startOf(index); at < outcome.end; ++at) m_moments[at].request = index;
        m_outcomes.push_back(outcome);
    }
    for (const HeapBlock& block : m_checkpoints[0]) m_segmentCount = std::max(m_segmentCount, block.segment + 1);
    for (const Moment& moment : m_moments) m_segmentCount = std::max(m_segmentCount, moment.segment + 1);
    addUsage(stop);
    addCheckpoints(stop);
}

std::string ScriptRun::describeCommonStep(const HeapState& state) const {
    const Moment& moment = *momentBefore(state.position);
    const ScriptRequest& request = m_script.requests[moment.request];
    if (moment.kind == Moment::Kind::Mistake)
        return fmt::format("This request is passed over: {}.", m_mistakes.at(moment.request));
    if (moment.kind == Moment::Kind::Full)
        return fmt::format("{} cannot be served: {}.", printable(request.name), whyFull(state, request));
    if (request.emptiesCache()) return "Emptying the cache gives nothing back to the device.";
    return fmt::format("{} was never served, so there is nothing to free.", printable(request.name));
}

std::vector<RunPtr> runSideBySide(Script script, const std::stop_token& stop) {
    std::vector<RunPtr> runs(1);
    for (const AllocatorConfig& config : script.beside) runs.push_back(runScript({config, script.requests}, stop));
    runs.front() = runScript(std::move(script), stop);
    return runs;
}

std::optional<std::size_t> firstDifference(std::span<const RunPtr> runs) {
    for (std::size_t request = 0; request < runs.front()->outcomes().size(); ++request) {
        const auto placeIn = [&](const RunPtr& run) {
            const ScriptRun::Outcome& outcome = run->outcomes()[request];
            return std::pair(outcome.segment, outcome.address ? run->offsetOf(*outcome.address) : -1);
        };
        if (std::ranges::count(runs, placeIn(runs.front()), placeIn) != std::ssize(runs)) return request;
    }
    return std::nullopt;
}

std::size_t decidingPosition(const ScriptRun& run, std::size_t request) {
    const ScriptRun::Outcome& outcome = run.outcomes()[request];
    return run.script().requests[request].size && outcome.address ? run.startOf(request) + 1 : outcome.end;
}

}  // namespace stowage
