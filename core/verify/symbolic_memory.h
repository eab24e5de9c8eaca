#pragma once

#include "core/base/byte_map.h"
#include "core/plan/plan.h"

#include <functional>

namespace stowage {

// Two memories that a run fills with symbols: one in which every tensor has bytes of its own, and the plan's arenas.
// A plan is sound for as long as every read finds the same in both.
class SymbolicMemory {
public:
    // Something that a run does in one go. Events are numbered in the order of the run.
    using Event = std::size_t;
    static constexpr Event outside = 0;  // The caller, who comes before and after all others.

    // Whether every schedule has the first event over before the second begins. Empty if there is only one schedule.
    using Ordering = std::function<bool(Event, Event)>;

    struct Operand {
        Alias own;  // In the first memory.
        Bytes size = 0;
        std::optional<Placement> place;  // In the second, unless the plan does not answer for it.
    };

    // Part of a symbol, with offsets counted from the start of an operand.
    struct Slice {
        Bytes low = 0;
        Bytes high = 0;
        std::size_t symbol = 0;
        Bytes origin = 0;  // Where the symbol's first byte is, or would be.
    };
    using Contents = std::vector<Slice>;

    SymbolicMemory(std::size_t tensors, std::size_t arenas, Ordering ordering);

    Contents fresh(Bytes size) { return {{.high = size, .symbol = ++m_symbols}}; }
    Contents contentsOf(const Operand& operand);

    // Changes the first memory alone.
    void define(const Operand& operand, const Contents& contents);
    void forget(TensorId owner) { m_own[owner] = {}; }

    // Whether the arena has the operand's contents.
    bool read(const Operand& operand, Event event);

    // Changes both. Returns the events that used those bytes of the arena last.
    std::vector<Event> write(const Operand& operand, const Contents& contents, Event event);

    // One of the events that might not be over when `event` begins.
    std::optional<Event> racing(std::span<const Event> earlier, Event event) const;

private:
    struct Cell {
        std::size_t symbol = 0;
        Bytes origin = 0;
        std::vector<Event> users;
    };

    IdVector<TensorId, ByteMap<Cell>> m_own;
    IdVector<ArenaId, ByteMap<Cell>> m_arenas;
    Ordering m_ordering;
    std::size_t m_symbols = 0;
};

}  // namespace stowage
