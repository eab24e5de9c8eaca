#include "core/io/xla/module_document.h"

#include "core/io/reader.h"
#include "core/io/xla/scanner.h"
#include "core/io/xla/value_lifetimes.h"
#include "core/model/name_table.h"
#include "core/model/shape.h"

namespace stowage::xla {
namespace {

constexpr Keywords<AllocationKind, 5> poolWords{{"temp", "parameters", "outputs", "constants", "thread-local"}};

// XLA aligns its temporaries to 16 or 64 bytes on a CPU, and to 128 or 256 on a GPU.
constexpr Bytes highestAlignment = 256;
constexpr Bytes widestElement = 8;

// Returns the highest power of two, up to `most`, that divides `number`.
Bytes powerOfTwoIn(Bytes number, Bytes most) {
    return (number | most) & -(number | most);
}

// Reads "f32[16,512]{1,0}". A tuple is a table of pointers, and has no shape. A bounded dimension is "<=16".
void readShape(std::string_view text, TensorDetails& details) {
    Scanner scanner(text);
    const auto type = text.starts_with('(') ? std::nullopt : scanner.until("[");
    if (!type) return;
    TensorShape shape;
    while (!scanner.skip("]")) {
        scanner.skip(",");
        scanner.skip("<=");
        const auto length = scanner.number();
        if (!length) return;
        shape.push_back(*length);
    }
    details.shape = std::move(shape);
    details.dtype = *type == "pred" ? "bool" : toValidUtf8(*type);
    if (std::ssize(*details.shape) > 1) details.layout = toValidUtf8(scanner.rest());
}

class ModuleTranslator {
public:
    ModuleTranslator(const Assignment& assignment, const HloMetadata& metadata)
        : m_assignment(assignment),
          m_metadata(metadata),
          m_document(m_import.document),
          m_wholeRun{0, std::max<Step>(std::ssize(assignment.sequence) - 1, 0)} {}

    ImportedDocument translate() {
        for (const std::string_view instruction : m_assignment.sequence)
            addOp(m_document, {.name = toValidUtf8(instruction)});
        std::vector<const Allocation*> allocations;
        Bytes temporaryOffsets = 0;
        Bytes threadLocal = 0;
        for (const Allocation& allocation : m_assignment.allocations) {
            if (allocation.kind == AllocationKind::ThreadLocal) {
                threadLocal += allocation.size;
            } else if (allocation.size > 0) {
                allocations.push_back(&allocation);
            }
            if (allocation.kind != AllocationKind::Temporary) continue;
            for (const Value& value : allocation.values) temporaryOffsets |= value.size > 0 ? value.offset : 0;
        }
        m_temporaryAlignment = powerOfTwoIn(temporaryOffsets, highestAlignment);
        // In this order every allocation starts at a multiple of its element size, with no gap before it.
        std::ranges::stable_sort(allocations, {}, [](const Allocation* allocation) {
            return std::pair(allocation->kind, -powerOfTwoIn(allocation->size, widestElement));
        });
        for (const Allocation* allocation : allocations) addAllocation(*allocation);
        // These are the scalars of reductions and sorts. They are many and tiny, and have no ranges.
        if (const std::string name(poolWords[AllocationKind::ThreadLocal]); threadLocal > 0)
            addLasting(name, threadLocal, addPool(m_document, name), 0);
        makeNamesUnique(m_document.tensors);
        makeNamesUnique(m_document.ops);
        if (m_withoutRange > 0)
            m_import.warnings.push_back(fmt::format("the dump has no live range for {}, so the whole run is assumed",
                                                    counted(m_withoutRange, "value")));
        return std::move(m_import);
    }

private:
    // Several allocations of temporaries in one memory space are recorded as arenas of their own.
    struct PoolEnd {
        Bytes offset = 0;
        std::uint32_t arenas = 0;
    };

    void addLasting(std::string name, Bytes size, PoolId pool, Bytes offset, std::uint32_t arena = 0) {
        addTensor(m_document, {.name = std::move(name),
                               .size = size,
                               .first = m_wholeRun.first,
                               .last = m_wholeRun.last,
                               .recordedOffset = offset,
                               .recordedArena = arena,
                               .pool = pool});
    }

    std::vector<Provenance> provenancesOf(const Allocation& allocation, std::span<const LiveValue> values) const {
        std::vector<Provenance> provenances;
        for (const LiveValue& live : values) {
            Provenance& own = provenances.emplace_back(m_metadata.of(live.value->instruction));
            const bool isArgument = allocation.kind == AllocationKind::Parameter && provenances.size() == 1;
            // These have no line of their own, so a list by source calls them by their pool.
            if (isArgument || allocation.kind == AllocationKind::Constant)
                own.scope = own.source = poolWords[allocation.kind];
            if (!isArgument) own.argument.clear();
        }
        // The state of a loop is one buffer under several names, and the line that fills it speaks for all of them.
        const auto inherit = [&](std::size_t to, std::size_t from) {
            const bool lacksSource = provenances[to].source.empty() || provenances[to].opType == "while";
            if (!lacksSource || provenances[from].source.empty()) return;
            provenances[to].scope = provenances[from].scope;
            provenances[to].source = provenances[from].source;
        };
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (const auto earlier = values[index].predecessor) inherit(index, *earlier);
        }
        for (std::size_t index = values.size(); index-- > 0;) {
            if (const auto earlier = values[index].predecessor) inherit(*earlier, index);
        }
        return provenances;
    }

    Tensor tensorOf(const LiveValue& live, const Allocation& allocation, const Provenance& from) const {
        const Value& value = *live.value;
        Tensor tensor{.name = from.argument, .size = value.size, .first = live.life.first, .last = live.life.last};
        if (tensor.name.empty()) tensor.name = toValidUtf8(std::string(value.instruction).append(value.index));
        TensorDetails details{.source = from.source, .module = from.scope, .opType = from.opType};
        readShape(value.shape, details);
        const Bytes elementSize = std::max<Bytes>(bitsOf(details.dtype).value_or(0) / 8, 1);
        tensor.alignment = allocation.kind == AllocationKind::Temporary
                               ? m_temporaryAlignment
                               : powerOfTwoIn(elementSize | allocation.size | value.offset, widestElement);
        tensor.details = std::move(details);
        if (allocation.isLiveOut && live.life.last == m_wholeRun.last) tensor.role = Role::Output;
        if (allocation.kind == AllocationKind::Parameter && live.life.first == 0) tensor.role = Role::Input;
        return tensor;
    }

    void addAllocation(const Allocation& allocation) {
        const std::string suffix = allocation.color == 0 ? "" : fmt::format("-color{}", allocation.color);
        const PoolId pool = addPool(m_document, std::string(poolWords[allocation.kind]) + suffix);
        PoolEnd& end = m_poolEnds[pool];
        const bool isArena = allocation.kind == AllocationKind::Temporary;
        const std::uint32_t arena = isArena ? end.arenas++ : 0;
        const Bytes base = isArena ? 0 : std::exchange(end.offset, end.offset + allocation.size);

        Bytes top = 0;
        const std::vector<LiveValue> values = lifetimesIn(m_assignment, allocation);
        const std::vector<Provenance> provenances = provenancesOf(allocation, values);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const LiveValue& live = values[index];
            if (allocation.kind != AllocationKind::Constant && !m_assignment.rangeOf(*live.value)) ++m_withoutRange;
            if (live.life.first > live.life.last) continue;
            Tensor tensor = tensorOf(live, allocation, provenances[index]);
            tensor.pool = pool;
            tensor.recordedOffset = base + live.value->offset;
            tensor.recordedArena = arena;
            addTensor(m_document, std::move(tensor));
            top = std::max(top, live.value->offset + live.value->size);
        }
        if (top < allocation.size)
            addLasting(fmt::format("rest of allocation {}", allocation.number), allocation.size - top, pool, base + top,
                       arena);
    }

    const Assignment& m_assignment;
    const HloMetadata& m_metadata;
    ImportedDocument m_import;
    Document& m_document;
    Lifetime m_wholeRun;
    Bytes m_temporaryAlignment = 1;
    std::map<PoolId, PoolEnd> m_poolEnds;
    std::size_t m_withoutRange = 0;
};

}  // namespace

ImportedDocument documentOf(const Assignment& assignment, const HloMetadata& metadata) {
    ImportedDocument import = ModuleTranslator(assignment, metadata).translate();
    import.document.excludes = "other modules, the arrays that are not arguments, and the backend's own memory";
    import.document.replanningCaveat = "XLA cannot be given a plan, and it keeps some buffers at one address";
    if (assignment.statedTotal && assignment.statedTotal != assignment.total())
        import.contradictions.push_back(fmt::format("the total is given as {}, but the allocations add up to {}",
                                                    formatExactBytes(*assignment.statedTotal),
                                                    formatExactBytes(assignment.total())));
    return import;
}

}  // namespace stowage::xla
