#pragma once

#include "core/plan/ccv/graph.h"

namespace stowage::ccv {

// The bytes of one value and of all the values that are folded into it.
struct Block {
    Bytes size = 0;
    LiveRange life;
    LiveRange writes;
    bool isProtected = false;              // Nothing may overwrite it.
    bool rotates = false;                  // It holds an unrolled loop's result, whose position varies.
    bool pageLocked = false;               // A device copies to it or from it.
    std::optional<ValueId> onlyFoldsInto;  // If the block holds a carry's source, this is the target.
    std::optional<ValueId> companion;      // A later block that must get the same position.
};

// The blocks of a graph, as a union-find structure over its values. A block is identified by its first value.
class Blocks {
public:
    struct Position {
        ValueId block{};
        Bytes offset = 0;

        bool operator==(const Position&) const = default;
    };

    // Starts with one block for each value. Its users are its ops, and the sources and sinks that keep it alive.
    Blocks(const DocumentInfo& info, const Graph& graph);

    Position positionOf(ValueId value) const;
    Block& of(ValueId value) { return m_blocks[positionOf(value).block]; }
    const Block& of(ValueId value) const { return m_blocks[positionOf(value).block]; }

    // Moves the whole block whose first value is `value` into another block.
    void fold(const PartialOrder& order, ValueId value, Position into);

    // Adds the block of a scratch value that has just been appended to the graph.
    void addScratch(Node node);

private:
    void addUses(const DocumentInfo& info, const Graph& graph, Node node);
    void keepAlive(const Graph& graph, ValueId id);
    void keepCarriesAlive(const DocumentInfo& info, const Graph& graph);

    IdVector<ValueId, Block> m_blocks;
    IdVector<ValueId, Position> m_positions;
};

}  // namespace stowage::ccv
