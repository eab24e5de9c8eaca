// Two-Level Segregated Fit (Masmano et al., 2004), with the sizes and addresses of Matthew Conte's tlsf.c on a 64-bit
// machine. A block's length here includes its header. Every request costs O(1).
#include "core/alloc/heap_allocator.h"
#include "core/alloc/heap_run.h"

#include <bit>

namespace stowage {
namespace {

constexpr Bytes tlsfHeader = 8;
constexpr Bytes tlsfLeastSize = 24;  // A free block holds two list links and its neighbour's back pointer.
constexpr Bytes tlsfLeastRest = tlsfHeader + tlsfLeastSize;
constexpr Bytes tlsfSizeLimit = Bytes{1} << 32;
constexpr Bytes tlsfLinearBelow = 256;
constexpr int tlsfRows = 25;
constexpr int tlsfColumns = 32;

// A size class. The row is the first level, a power of two, and the column is one of its even parts.
struct TlsfClass {
    int row = 0;
    int column = 0;

    // Returns the class whose list a free block of this size is kept in.
    static TlsfClass holding(Bytes size) {
        if (size < tlsfLinearBelow) return {0, static_cast<int>(size / 8)};
        const auto power = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) - 1;
        return {power - 7, static_cast<int>(size >> (power - 5)) - tlsfColumns};
    }

    // Returns the lowest class of which every block holds this size.
    static TlsfClass serving(Bytes size) {
        const Bytes classWidth = Bytes{8} << std::max(holding(size).row - 1, 0);
        return holding(size + classWidth - 1);
    }

    Bytes leastSize() const { return row == 0 ? Bytes{8} * column : Bytes{tlsfColumns + column} << (row + 2); }
};

Bytes tlsfRounded(Bytes size) {
    return std::max(alignUp(size, 8), tlsfLeastSize);
}

// The pool ends with the header of an empty block.
Bytes tlsfPoolLength(Bytes capacity) {
    return capacity / 8 * 8 - tlsfHeader;
}

class TlsfAllocator final : public HeapAllocator {
public:
    TlsfAllocator(const AllocatorConfig& config, MomentLog* log) : HeapAllocator(log), m_capacity(*config.capacity) {
        for (auto& row : m_heads) row.fill(noBlock);
        index(addSegment(tlsfPoolLength(m_capacity)));
    }

    Bytes reserved() const override { return m_capacity; }

    std::optional<Place> allocate(Bytes size, std::uint64_t /*stream*/) override {
        if (size >= tlsfSizeLimit) return std::nullopt;
        const Bytes length = tlsfRounded(size) + tlsfHeader;
        const BlockRef block = search(TlsfClass::serving(tlsfRounded(size)));
        if (block == noBlock) {
            record({.kind = Moment::Kind::Miss, .part = length});
            return std::nullopt;
        }
        claim(block, length);
        return take(block, at(block).size - length >= tlsfLeastRest ? length : at(block).size);
    }

private:
    struct Links {
        BlockRef previous = noBlock;
        BlockRef next = noBlock;
    };

    BlockRef search(TlsfClass from) const {
        if (from.row >= tlsfRows) return noBlock;
        std::uint32_t columns = m_columnBits[from.row] & (~0U << from.column);
        if (columns == 0) {
            const std::uint32_t rows = m_rowBits & (~0U << (from.row + 1));
            if (rows == 0) return noBlock;
            from.row = std::countr_zero(rows);
            columns = m_columnBits[from.row];
        }
        return m_heads[from.row][std::countr_zero(columns)];
    }

    void index(BlockRef block) override {
        const auto [row, column] = TlsfClass::holding(at(block).size - tlsfHeader);
        if (block >= m_links.size()) m_links.resize(block + 1);
        const BlockRef next = std::exchange(m_heads[row][column], block);
        m_links[block] = {noBlock, next};
        if (next != noBlock) m_links[next].previous = block;
        m_rowBits |= 1U << row;
        m_columnBits[row] |= 1U << column;
    }

    void unindex(BlockRef block) override {
        const auto [row, column] = TlsfClass::holding(at(block).size - tlsfHeader);
        const auto [previous, next] = m_links[block];
        (previous == noBlock ? m_heads[row][column] : m_links[previous].next) = next;
        if (next != noBlock) m_links[next].previous = previous;
        if (m_heads[row][column] == noBlock) m_columnBits[row] &= ~(1U << column);
        if (m_columnBits[row] == 0) m_rowBits &= ~(1U << row);
    }

    Bytes m_capacity;
    std::uint32_t m_rowBits = 0;
    std::array<std::uint32_t, tlsfRows> m_columnBits{};
    std::array<std::array<BlockRef, tlsfColumns>, tlsfRows> m_heads{};
    std::vector<Links> m_links;
};

class TlsfRun final : public HeapRun {
public:
    TlsfRun(Script toRun, const std::stop_token& stop) : HeapRun(std::move(toRun)) {
        setHeaderSize(tlsfHeader);
        play(stop);
    }

    std::string whyFull(const HeapState& state, const ScriptRequest& request) const override {
        if (*request.size >= tlsfSizeLimit) return "TLSF serves no request of 4 GiB or more";
        const auto [reserved, free, largest, wasted] = state.usage;
        const Bytes size = tlsfRounded(*request.size);
        const Bytes least = TlsfClass::serving(size).leastSize();
        if (size > free)
            return fmt::format("it needs {}, and only {} is free", formatBytesBeside(size, free),
                               formatBytesBeside(free, size));
        if (size > largest)
            return fmt::format("{} is free, but it needs {} in one piece and the largest free block is {}",
                               formatBytes(free), formatBytesBeside(size, largest), formatBytesBeside(largest, size));
        return fmt::format("a free block of {} would hold its {}, but the search starts at the next size class, {}",
                           formatBytesLosslessly(largest), formatBytesLosslessly(size), formatBytesLosslessly(least));
    }

    FreeIndex freeIndexOf(const HeapState& state) const override {
        std::map<int, FreeIndex::Row> rows;
        FreeIndex::Row firstLevel{.label = "first level", .bitmap = 0};
        for (const HeapBlock& block : freeBlocksBySize(state)) {
            const auto [row, column] = TlsfClass::holding(sizeOf(block.length));
            rows[row].blocks.push_back(block);
            rows[row].bitmap = rows[row].bitmap.value_or(0) | 1U << column;
            *firstLevel.bitmap |= 1U << row;
        }
        if (const auto length = lengthSought(state)) {
            const auto [row, column] = TlsfClass::serving(sizeOf(*length));
            rows[row].bitmap = rows[row].bitmap.value_or(0);
            rows[row].searchedBit = column;
            rows[row].isSearched = true;
            firstLevel.searchedBit = row;
        }
        FreeIndex index{"Bitmaps and free lists", {firstLevel}};
        for (auto& [number, row] : rows) {
            row.label = fmt::format("{}: from {}", number, formatBytes(TlsfClass{number, 0}.leastSize()));
            index.rows.push_back(std::move(row));
        }
        return index;
    }

private:
    std::string describeStart(const HeapState& state) const override {
        return fmt::format("The pool of {} starts as one free block of {}. Every block has a header of 8 B.",
                           formatBytes(state.usage.reserved), formatBytesLosslessly(state.usage.free));
    }

    StepDescription describeDecision(const HeapState& /*state*/, const Moment& search) const override {
        const TlsfClass from = TlsfClass::serving(sizeOf(search.part));
        const std::string start = fmt::format("{} The search starts at the list for {}", describeNeed(search),
                                              formatBytesLosslessly(from.leastSize()));
        std::string arithmetic = fmt::format("Searched from row {}, column {}", from.row, from.column);
        if (search.kind == Moment::Kind::Miss) return {start + ", and every list from there up is empty.", arithmetic};
        const TlsfClass found = TlsfClass::holding(sizeOf(search.length));
        return {
            fmt::format("{}. The first list that is not empty has the {} at its head.", start, describeBlock(search)),
            fmt::format("{}; found in row {}, column {}", arithmetic, found.row, found.column)};
    }

    std::string whyNotSplit(const Moment& /*taken*/, Bytes /*rest*/) const override {
        return "a rest under 32 B is too small to be a block";
    }
};

Status validateTlsf(const AllocatorConfig& config) {
    if (!config.capacity) return fail("it needs a 'capacity'");
    const Bytes size = tlsfPoolLength(*config.capacity) - tlsfHeader;
    if (size < tlsfLeastSize || size >= tlsfSizeLimit) return fail("the capacity of TLSF must be from 40 B to 4 GiB");
    return {};
}

constexpr std::array tlsfSettings{AllocatorSetting::Capacity};

}  // namespace

constexpr AllocatorType tlsfType{.id = "tlsf",
                                 .title = "TLSF",
                                 .summary = "Two bitmaps find a list of large enough blocks in constant time",
                                 .settings = tlsfSettings,
                                 .alignment = 8,
                                 .validate = validateTlsf,
                                 .make = makeAllocator<TlsfAllocator>,
                                 .run = makeRun<TlsfRun>};

}  // namespace stowage
