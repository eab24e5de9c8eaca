#include "core/io/executorch/blocks.h"

#include "core/base/byte_map.h"

#include <set>

namespace stowage::executorch {
namespace {

// The exporter puts the state that methods share into the arena with the id 2.
constexpr std::size_t arenaOfSharedState = 1;

bool haveSameBytes(const StoredTensor& one, const StoredTensor& other) {
    return one.place == other.place && one.size == other.size;
}

class BlockFinder {
public:
    explicit BlockFinder(const Method& method)
        : m_method(method),
          m_lastStep(std::max<Step>(std::ssize(method.instructions) - 1, 0)),
          m_holders(method.arenas.size()),
          m_isNamed(method.tensors.size()) {
        m_found.blockOf.resize(method.tensors.size());
    }

    MethodBlocks find() {
        for (const StoredId id : stateOf(m_method)) {
            name(id, 0, Use::Argument);
            SharedBytes& block = m_found.blocks[*m_found.blockOf[id]];
            block = {.owner = block.owner, .life = {0, m_lastStep}, .isState = true, .outlastsUses = true};
        }
        for (const StoredId id : m_method.inputs) {
            name(id, 0, Use::Argument);
            if (const auto block = m_found.blockOf[id]) m_found.blocks[*block].writtenAt.reset();
        }
        for (Step step = 0; const Instruction& instruction : m_method.instructions) run(instruction, step++);
        for (const StoredId id : m_method.outputs) use(id, m_lastStep, Use::Argument);
        extendThroughLoops();
        dropOverwrittenInputs();
        return std::move(m_found);
    }

private:
    enum class Use : std::uint8_t { Argument, Result };

    // Returns the latest block that touches the tensor's bytes, if it has exactly those bytes.
    std::optional<SharedId> holderOf(const StoredTensor& tensor) {
        const auto [arena, offset] = *tensor.place;
        std::optional<SharedId> latest;
        for (const auto& [low, range] : m_holders[arena].within(offset, offset + tensor.size))
            latest = std::max(range.content, latest.value_or(range.content));
        return latest && haveSameBytes(m_method.tensors[m_found.blocks[*latest].owner], tensor) ? latest : std::nullopt;
    }

    SharedId blockFor(StoredId id, Step step, Use use) {
        const StoredTensor& tensor = m_method.tensors[id];
        // An argument with a holder is a static view. A result overwrites its holder, unless that is still in use.
        const auto holder = holderOf(tensor);
        if (holder && (use == Use::Argument || m_found.blocks[*holder].life.last >= step)) return *holder;
        const SharedId block = m_found.blocks.append({.owner = id, .life = {step, step}, .writtenAt = step});
        m_holders[tensor.place->arena].assign(tensor.place->offset, tensor.place->offset + tensor.size, block);
        return block;
    }

    void name(StoredId id, Step step, Use use) {
        std::optional<SharedId>& block = m_found.blockOf[id];
        if (!block && m_method.tensors[id].isPlanned()) block = blockFor(id, step, use);
        if (block) m_found.blocks[*block].life = m_found.blocks[*block].life.joined({step, step});
    }

    void use(StoredId id, Step step, Use kind) {
        name(id, step, kind);
        if (const auto block = m_found.blockOf[id]) m_isNamed[m_found.blocks[*block].owner] = true;
    }

    void run(const Instruction& instruction, Step step) {
        for (const StoredId id : instruction.arguments) use(id, step, Use::Argument);
        // These kernels point their result at the bytes of their first argument, wherever the file places the result.
        const bool isView = (instruction.type == "executorch_prim::et_view" || instruction.runsInPlace()) &&
                            instruction.results.size() == 1 && !instruction.arguments.empty();
        for (const StoredId id : instruction.results) {
            const auto base = isView ? m_found.blockOf[instruction.arguments.front()] : std::nullopt;
            if (base && !m_found.blockOf[id]) m_found.blockOf[id] = base;
            use(id, step, Use::Result);
        }
    }

    void extendThroughLoops() {
        for (Step step = 0; const Instruction& instruction : m_method.instructions) {
            const Lifetime loop{instruction.destination, step++};
            if (instruction.kind != Instruction::Kind::Jump || loop.first > loop.last) continue;
            for (SharedBytes& block : m_found.blocks) {
                if (!block.life.overlaps(loop) || loop.covers(block.life) || block.life.covers(loop)) continue;
                block.life = block.life.joined(loop);
                block.outlastsUses = true;
            }
        }
    }

    // The exporter lets the first instruction overwrite an input that nothing reads. No step can show both.
    void dropOverwrittenInputs() {
        for (const StoredId id : m_method.inputs) {
            const auto own = m_found.blockOf[id];
            if (!own || m_isNamed[id] || m_found.blocks[*own].owner != id) continue;
            const StoredTensor& input = m_method.tensors[id];
            const auto overwrites = [&](const SharedBytes& block) {
                const StoredTensor& other = m_method.tensors[block.owner];
                return block.writtenAt == 0 && other.place->arena == input.place->arena &&
                       other.place->offset < input.place->offset + input.size &&
                       input.place->offset < other.place->offset + other.size;
            };
            if (std::ranges::any_of(m_found.blocks, overwrites)) m_found.blockOf[id].reset();
        }
    }

    const Method& m_method;
    Step m_lastStep;
    std::vector<ByteMap<SharedId>> m_holders;  // For each arena, the block that last took each byte.
    IdVector<StoredId, bool> m_isNamed;        // Whether an instruction or an output names the owner's block.
    MethodBlocks m_found;
};

// The exporter writes weights and state first, then the inputs, and then what the instructions compute.
std::size_t firstValueAfterState(const Method& method) {
    if (method.firstInputValue) return *method.firstInputValue;
    for (const Instruction& instruction : method.instructions) {
        for (const StoredId id : instruction.results) {
            if (std::ranges::count(instruction.arguments, id) == 0) return method.tensors[id].value;
        }
    }
    return SIZE_MAX;
}

// The exporter's planners stack tensors, so each one starts at 0 or at the aligned end of another.
bool isStackedWith(const Method& method, Bytes alignment) {
    std::set<Place> ends;
    for (const StoredTensor& tensor : method.tensors) {
        if (tensor.place) ends.insert({tensor.place->arena, alignUp(tensor.place->offset + tensor.size, alignment)});
    }
    return std::ranges::all_of(method.tensors, [&](const StoredTensor& tensor) {
        return !tensor.isPlanned() || tensor.place->offset == 0 || ends.contains(*tensor.place);
    });
}

}  // namespace

MethodBlocks findBlocks(const Method& method) {
    return BlockFinder(method).find();
}

std::vector<StoredId> stateOf(const Method& method) {
    const std::size_t boundary = firstValueAfterState(method);
    const std::set inputs(method.inputs.begin(), method.inputs.end());
    std::vector<StoredId> state;
    for (const StoredId id : method.tensors.ids()) {
        const StoredTensor& tensor = method.tensors[id];
        if (tensor.isPlanned() && !inputs.contains(id) && (tensor.hasData || tensor.value < boundary))
            state.push_back(id);
    }
    return state;
}

Bytes alignmentOf(const Method& method) {
    constexpr Bytes highestAlignment = 4096;
    Bytes bits = highestAlignment;
    for (const StoredArena& arena : method.arenas) bits |= arena.size;
    for (const StoredTensor& tensor : method.tensors) bits |= tensor.isPlanned() ? tensor.place->offset : 0;
    const Bytes divisor = bits & -bits;
    for (Bytes alignment = usualAlignment; alignment <= divisor; alignment *= 2) {
        if (isStackedWith(method, alignment)) return alignment;
    }
    return std::min(divisor, usualAlignment);
}

std::vector<Bytes> paddingsOf(const Method& method, const MethodBlocks& found) {
    const Bytes alignment = alignmentOf(method);
    std::vector<Bytes> paddings;
    paddings.reserve(method.arenas.size());
    for (const StoredArena& arena : method.arenas) paddings.push_back(arena.size);
    for (const SharedBytes& block : found.blocks) {
        const StoredTensor& tensor = method.tensors[block.owner];
        const auto [arena, offset] = *tensor.place;
        const Bytes above = method.arenas[arena].size - alignUp(offset + tensor.size, alignment);
        paddings[arena] = std::clamp<Bytes>(above, 0, paddings[arena]);
    }
    return paddings;
}

SharedState sharedStateOf(const Program& program, const Method& method, const MethodBlocks& found) {
    std::set<std::pair<Place, Bytes>> ownState;
    for (const StoredId id : stateOf(method)) ownState.emplace(*method.tensors[id].place, method.tensors[id].size);
    std::set<std::pair<Place, Bytes>> commonState;
    bool sharesArena = false;
    SharedState shared;
    for (const Method& other : program.methods) {
        bool shares = false;
        for (const StoredId id : &other == &method ? std::vector<StoredId>() : stateOf(other)) {
            const std::pair bytes(*other.tensors[id].place, other.tensors[id].size);
            const bool isInSharedArena = bytes.first.arena == arenaOfSharedState;
            sharesArena = sharesArena || isInSharedArena;
            if (ownState.contains(bytes)) commonState.insert(bytes);
            shares = shares || isInSharedArena || ownState.contains(bytes);
        }
        if (shares) shared.methods.push_back(other.name);
    }
    for (const SharedBytes& block : found.blocks) {
        const StoredTensor& tensor = method.tensors[block.owner];
        if ((sharesArena && tensor.place->arena == arenaOfSharedState) ||
            (block.isState && commonState.contains({*tensor.place, tensor.size})))
            shared.owners.push_back(block.owner);
    }
    return shared;
}

}  // namespace stowage::executorch
