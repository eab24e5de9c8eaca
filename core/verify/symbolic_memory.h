#pragma once

#include "core/base/byte_map.h"
#include "core/plan/plan.h"

#include <functional>

namespace stowage {

// Two memories that a run fills with symbols: one in which every tensor has bytes of its own, and the plan's arenas.
// A plan is sound for as long as every read finds the same in both.
class SymbolicMemory {
public:
    // An event is one indivisible action of a run. Events are numbered in the order of the run.
    using Event = std::size_t;
    static constexpr Event outside = 0;  // The caller, who acts before and after all ops.

    // Tells whether the first event ends before the second begins in every schedule. Null if there is only one
    // schedule.
    using Ordering = std::function<bool(Event, Event)>;

    struct Operand {
        Alias own;  // Where the operand is in the memory without sharing.
        Bytes size = 0;
        std::optional<Placement> place;  // Where it is in the arenas, if the plan places it.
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

    // Changes only the memory without sharing.
    void define(const Operand& operand, const Contents& contents);
    void forget(TensorId owner) { m_own[owner] = {}; }

    // Returns whether the arena still has the operand's contents.
    bool read(const Operand& operand, Event event);

    // Changes both memories. Returns the events that last used those bytes of the arena.
    std::vector<Event> write(const Operand& operand, const Contents& contents, Event event);

    // Returns one of the earlier events that might not have ended when `event` begins.
    std::optional<Event> findRace(std::span<const Event> earlier, Event event) const;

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
