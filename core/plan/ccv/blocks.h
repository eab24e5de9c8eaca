#pragma once

#include "core/plan/ccv/graph.h"

namespace stowage::ccv {

// The bytes of one value and of all that are folded into it.
struct Block {
    Bytes size = 0;
    Touches touches;
    Touches writes;
    bool guarded = false;                  // Nothing may overwrite it.
    bool rotates = false;                  // It holds the result of an unrolled loop, which may end up elsewhere.
    bool pageLocked = false;               // A device copies to it or from it.
    std::optional<ValueId> onlyFoldsInto;  // It holds a carry's source, and this is the target.
    std::optional<ValueId> companion;
};

// The blocks of a graph, each known by its first value.
class Blocks {
public:
    struct Site {
        ValueId block{};
        Bytes offset = 0;

        bool operator==(const Site&) const = default;
    };

    // One for each value, touched by its ops and by the sources and sinks that keep it alive.
    Blocks(const Model& model, const Graph& graph);

    Site siteOf(ValueId value) const;
    Block& of(ValueId value) { return m_blocks[siteOf(value).block]; }
    const Block& of(ValueId value) const { return m_blocks[siteOf(value).block]; }

    // Moves the whole block that `value` begins.
    void fold(const Order& order, ValueId value, Site into);

    // For a value that has been appended to the graph.
    void addScratch(Node node);

private:
    void touchOperands(const Model& model, const Graph& graph, Node node);
    void keepAlive(const Graph& graph, ValueId id);
    void keepHandedOn(const Model& model, const Graph& graph);

    IdVector<ValueId, Block> m_blocks;
    IdVector<ValueId, Site> m_sites;
};

}  // namespace stowage::ccv
