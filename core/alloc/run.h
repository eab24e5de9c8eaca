#pragma once

#include "core/alloc/script.h"

#include <map>

namespace stowage {

struct HeapBlock {
    Units address = 0;
    Units length = 0;
    std::optional<std::uint32_t> owner;  // The request that allocated it. A block without one is free.
    std::uint32_t segment = 0;

    bool operator==(const HeapBlock&) const = default;
};

struct SpaceUsage {
    Bytes reserved = 0;
    Bytes free = 0;
    Bytes largestFree = 0;
    Bytes wasted = 0;  // These bytes were handed out beyond what was asked for.

    // The share of the free bytes that lie outside the largest free block.
    double fragmentation() const {
        return free == 0 ? 0 : static_cast<double>(free - largestFree) / static_cast<double>(free);
    }
};

// The blocks at one position of a run, by segment and then by address.
struct HeapState {
    std::size_t position = 0;
    std::vector<HeapBlock> blocks;
    SpaceUsage usage;
};

struct StepDescription {
    std::string sentence;
    std::string arithmetic;  // The calculation behind the sentence, if there is one.
};

// How an allocator keeps track of its free blocks: its lists, bins or pools.
struct FreeIndex {
    struct Row {
        std::string label;
        std::vector<HeapBlock> blocks;        // They are in the order in which a search meets them.
        std::optional<std::uint32_t> bitmap;  // Its bits say which lists are not empty.
        std::optional<int> searchedBit;
        bool isSearched = false;  // The current request starts its search here.
    };

    std::string title;
    std::vector<Row> rows;
    std::optional<Place> rover;  // Where the next search starts.
};

// A script carried out, as a list of moments that can be visited in any order. Position p is the state after the first
// p moments. A request that is a mistake is noted and passed over. Each allocator has a subclass that explains it.
class ScriptRun {
public:
    struct Outcome {
        std::optional<Units> address;  // The address that was allocated or released.
        std::uint32_t segment = 0;
        std::uint32_t allocation = 0;  // The request that allocated it.
        std::size_t end = 0;           // The position after the request's last moment.
        SpaceUsage usage;              // This is the usage after the request.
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
    // Lists the allocations for which there was no room.
    const std::vector<std::size_t>& failures() const { return m_failures; }

    // The state is rebuilt from the nearest checkpoint: O(b log b) for b blocks.
    HeapState stateAt(std::size_t position) const;
    // Goes on from an earlier state instead, which is quicker if that is near.
    HeapState stateAt(std::size_t position, const HeapState& earlier) const;

    Bytes peakReserved() const { return m_peakReserved; }
    std::uint32_t segmentCount() const { return m_segmentCount; }

    // These convert to the bytes that the allocator's user sees, which do not include a block's header.
    Bytes unit() const { return m_unit; }
    Bytes offsetOf(Units address) const { return address * m_unit + m_header; }
    Bytes sizeOf(Units length) const { return length * m_unit - m_header; }

    // Returns a few words for a list, such as "split 8 → 4 + 4".
    virtual std::string summarise(const Moment& moment) const = 0;
    // Says what has just happened at the state's position.
    virtual StepDescription describeStep(const HeapState& state) const = 0;
    // Says in bytes why a request cannot be served in this state.
    virtual std::string whyFull(const HeapState& state, const ScriptRequest& request) const = 0;
    virtual FreeIndex freeIndexOf(const HeapState& /*state*/) const { return {}; }
    // Segments of one group serve the same requests. Most allocators have one group, without a name.
    virtual std::string_view groupOf(std::uint32_t /*segment*/) const { return {}; }

protected:
    explicit ScriptRun(Script script) : m_script(std::move(script)) {}

    void setUnit(Bytes unit) { m_unit = unit; }
    void setHeaderSize(Bytes header) { m_header = header; }

    // The subclass calls one of these once, in its constructor. An allocator of its own must write to log().
    void play(const std::stop_token& stop);
    void play(Allocator& allocator, const std::stop_token& stop);
    MomentLog* log() { return &m_moments; }

    // Explains the moments that mean the same for every allocator: Full, Idle and Mistake.
    std::string describeCommonStep(const HeapState& state) const;

private:
    class Player;

    // Returns the blocks at position `to`, given those at the earlier position `from`.
    std::vector<HeapBlock> advance(std::span<const HeapBlock> blocks, std::size_t from, std::size_t to) const;
    HeapState measured(std::size_t position, std::vector<HeapBlock> blocks) const;
    void addCheckpoints(const std::stop_token& stop);
    void addUsage(const std::stop_token& stop);

    Script m_script;
    Bytes m_unit = 1;
    Bytes m_header = 0;
    std::vector<Moment> m_moments;
    std::vector<Outcome> m_outcomes;
    std::map<std::size_t, std::string> m_mistakes;
    std::vector<std::size_t> m_failures;
    std::map<std::size_t, std::vector<HeapBlock>> m_checkpoints;
    SpaceUsage m_initialUsage;
    Bytes m_peakReserved = 0;
    std::uint32_t m_segmentCount = 0;
};

using RunPtr = std::shared_ptr<const ScriptRun>;

// An allocator's row in the table names its two classes through these.
template <class Subclass>
std::unique_ptr<Allocator> makeAllocator(const AllocatorConfig& config, MomentLog* log) {
    return std::make_unique<Subclass>(config, log);
}

template <class Run>
RunPtr makeRun(Script script, const std::stop_token& stop) {
    return std::make_shared<const Run>(std::move(script), stop);
}

inline RunPtr runScript(Script script, const std::stop_token& stop = {}) {
    const AllocatorType& allocator = *script.config.type;
    return allocator.run(std::move(script), stop);
}

// Returns the run of the script's own allocator, and then one for each allocator beside it.
std::vector<RunPtr> runSideBySide(Script script, const std::stop_token& stop = {});

// Returns the first allocation that the runs do not all put at the same place.
std::optional<std::size_t> firstDifference(std::span<const RunPtr> runs);

// Returns the position whose sentence says best what became of a request: the choice of a block, or else the end.
std::size_t decidingPosition(const ScriptRun& run, std::size_t request);

}  // namespace stowage
