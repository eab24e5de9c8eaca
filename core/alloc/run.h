#pragma once

#include "core/alloc/script.h"

#include <map>

namespace stowage {

struct SpaceUsage {
    Bytes free = 0;
    Bytes largestFree = 0;
    Bytes wasted = 0;  // These bytes were handed out beyond what was asked for.
};

struct StepDescription {
    std::string sentence;
    std::string arithmetic;  // The calculation behind the sentence, if there is one.
};

// A script carried out, as a list of moments that can be visited in any order. Position p is the state after the first
// p moments. A request that is a mistake is noted and passed over. Each allocator has a subclass that knows its states.
class ScriptRun {
public:
    struct Outcome {
        std::optional<Units> address;  // The address that was allocated or released.
        std::uint32_t allocation = 0;  // The request that allocated it.
        std::size_t end = 0;           // The position after the request's last moment.
    };

    virtual ~ScriptRun() = default;

    const Script& script() const { return m_script; }
    const std::vector<Moment>& moments() const { return m_moments; }
    const std::vector<Outcome>& outcomes() const { return m_outcomes; }
    std::size_t startOf(std::size_t request) const { return request == 0 ? 0 : m_outcomes[request - 1].end; }

    // Returns what has just happened at a position, or null at the start.
    const Moment* momentBefore(std::size_t position) const { return position ? &m_moments[position - 1] : nullptr; }

    // Says for each mistaken request what is wrong: an unknown or double free, a name in use, or a size of 0.
    const std::map<std::size_t, std::string>& mistakes() const { return m_mistakes; }

    // Returns a few words for a list, such as "split 8 → 4 + 4".
    virtual std::string summarise(const Moment& moment) const = 0;
    virtual SpaceUsage usageAt(std::size_t position) const = 0;

protected:
    explicit ScriptRun(Script script) : m_script(std::move(script)) {}

    // The subclass calls this once, in its constructor.
    void play(Allocator& allocator, const std::stop_token& stop);

private:
    Script m_script;
    std::vector<Moment> m_moments;
    std::vector<Outcome> m_outcomes;
    std::map<std::size_t, std::string> m_mistakes;
};

inline std::shared_ptr<const ScriptRun> runScript(Script script, const std::stop_token& stop = {}) {
    const AllocatorType& allocator = allocatorTypeOf(script.config);
    return allocator.run(std::move(script), stop);
}

}  // namespace stowage
