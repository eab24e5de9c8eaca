#pragma once

#include "core/io/reader.h"
#include "core/io/trace/known_lists.h"

#include <memory_resource>

namespace stowage::trace {

// A Python pickle of protocol 2 to 5, read as plain data. Every opcode that would name or call code is refused, and so
// is data that contains itself. A value takes eight bytes, and equal lists share their items. Text is not copied, so
// the file's bytes must outlive the Pickle.
class Pickle {
public:
    enum class Kind : std::uint8_t { Other, Integer, WideInteger, Real, Text, List, Dict };

    class Value {
    public:
        Value() = default;
        constexpr Value(Kind kind, std::uint64_t payload)
            : m_bits(payload << kindBits | static_cast<std::uint64_t>(kind)) {}

        Kind kind() const { return static_cast<Kind>(m_bits & ((1U << kindBits) - 1)); }
        bool isContainer() const { return kind() >= Kind::List; }
        std::uint64_t payload() const { return m_bits >> kindBits; }
        std::int64_t signedPayload() const { return static_cast<std::int64_t>(m_bits) >> kindBits; }
        bool operator==(const Value&) const = default;

    private:
        static constexpr unsigned kindBits = 3;
        std::uint64_t m_bits = 0;
    };

    Pickle(std::string_view bytes, ReadProgress progress);

    Value root() const { return m_stack.back(); }

    // These reject a value of another kind. Tuples and sets count as lists, and truth values as numbers.
    std::uint64_t unsignedInteger(Value value) const {
        return value.kind() == Kind::Integer && value.signedPayload() >= 0 ? value.payload() : wideInteger(value);
    }
    double number(Value value) const;
    std::string_view text(Value value) const {
        if (value.kind() != Kind::Text) expect(value, Kind::Text);
        const std::uint64_t position = value.payload() & ((std::uint64_t{1} << positionBits) - 1);
        return {m_bytes.data() + position, value.payload() >> positionBits};
    }
    std::span<const Value> list(Value value) const {
        if (value.kind() != Kind::List) expect(value, Kind::List);
        return itemsOf(value);
    }
    // Keys and values alternate.
    std::span<const Value> dict(Value value) const {
        if (value.kind() != Kind::Dict) expect(value, Kind::Dict);
        return itemsOf(value);
    }

private:
    // A text's payload has its position in the file in the low bits, and its length in the high bits.
    static constexpr unsigned positionBits = 34;

    struct Container {
        Value* items = nullptr;
        std::uint32_t size = 0;
        std::uint32_t capacity : 31 = 0;  // The capacity is 0 while the items are shared.
        bool fetched : 1 = false;         // It was fetched from the memo, so it may be part of a cycle.
    };

    void run(ReadProgress& progress);
    bool step();
    std::string_view take(std::uint64_t count);
    template <std::size_t width>
    std::uint64_t takeUnsigned();
    void pushInteger(std::string_view digits);
    void pushText(std::uint64_t length);
    void pushEmptyContainer(Kind kind);
    void pushContainer(Kind kind, std::size_t from);
    void memoPut(std::uint64_t slot);
    void memoGet(std::uint64_t slot);
    void beginItems();
    void takeReferences(Container& list);

    Value top() const;
    std::size_t popMark();
    std::size_t lastOnStack(std::size_t count) const;
    void moveIntoContainer(Kind kind, std::size_t from);
    void append(Container& container, std::span<const Value> items);
    void rejectCycles() const;

    void expect(Value value, Kind kind) const;
    std::uint64_t wideInteger(Value value) const;
    std::span<const Value> itemsOf(Value container) const {
        return {m_containers[container.payload()].items, m_containers[container.payload()].size};
    }

    std::string_view m_bytes;
    std::size_t m_position = 0;
    std::size_t m_opcodePosition = 0;
    std::vector<Value> m_stack;
    std::vector<std::size_t> m_marks;
    std::vector<Value> m_memo;
    bool m_mayHaveCycles = false;

    std::vector<Container> m_containers;
    std::vector<std::uint64_t> m_wide;  // The bits of wide integers and of reals.
    std::pmr::monotonic_buffer_resource m_items;
    TextMap<Value*> m_listsByContent;
    // These are the lists that consist of references to the memo. The opcode APPENDS closes each.
    KnownLists<Value, 'e'> m_knownLists;
};

}  // namespace stowage::trace
