#include "core/alloc/run.h"

#include "core/base/text.h"

#include <unordered_map>

namespace stowage {
namespace {

// What became of the latest request to allocate a name.
struct NamedAllocation {
    enum class State : std::uint8_t { Unknown, InUse, Freed, Refused };

    State state = State::Unknown;
    std::uint32_t request = 0;
};

Status checkRequest(const ScriptRequest& request, NamedAllocation::State state) {
    using enum NamedAllocation::State;
    if (request.size == 0) return fail("a request must be for at least 1 byte");
    if (request.size) return state == InUse ? fail("{} is still in use", inQuotes(request.name)) : Status{};
    if (state == Unknown) return fail("nothing named {} has been allocated", inQuotes(request.name));
    if (state == Freed) return fail("{} has been freed already", inQuotes(request.name));
    if (state == Refused) return fail("{} was never allocated, since the space was full", inQuotes(request.name));
    return {};
}

}  // namespace

void ScriptRun::play(Allocator& allocator, const std::stop_token& stop) {
    using enum NamedAllocation::State;
    std::unordered_map<std::string_view, NamedAllocation> allocations;
    for (std::uint32_t index = 0; index < m_script.requests.size() && !stop.stop_requested(); ++index) {
        const ScriptRequest& request = m_script.requests[index];
        NamedAllocation& named = allocations[request.name];
        Outcome outcome{.allocation = index};
        if (const Status valid = checkRequest(request, named.state); !valid) {
            m_mistakes[index] = valid.error().message;
            m_moments.push_back({Moment::Kind::Mistake});
        } else if (request.size) {
            outcome.address = allocator.allocate(*request.size, m_moments);
            named = {outcome.address ? InUse : Refused, index};
            if (!outcome.address) m_moments.push_back({Moment::Kind::Full});
        } else {
            outcome = m_outcomes[named.request];
            allocator.release(*outcome.address, *m_script.requests[named.request].size, m_moments);
            named.state = Freed;
        }
        outcome.end = m_moments.size();
        for (std::size_t at = startOf(index); at < outcome.end; ++at) m_moments[at].request = index;
        m_outcomes.push_back(outcome);
    }
}

}  // namespace stowage
