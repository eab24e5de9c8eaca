#include "core/io/trace/pickle.h"

#include "core/io/file_bytes.h"

#include <bit>
#include <cstring>

namespace stowage::trace {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;

// clang-format off
enum Opcode : std::uint8_t {
    Mark = '(', Stop = '.', Pop = '0', PopMark = '1', Dup = '2', None = 'N', True = 0x88, False = 0x89,
    Int1 = 'K', Int2 = 'M', Int4 = 'J', Long1 = 0x8A, Long4 = 0x8B, Float = 'G',
    Unicode1 = 0x8C, Unicode4 = 'X', Unicode8 = 0x8D, String1 = 'U', String4 = 'T',
    Bytes1 = 'C', Bytes4 = 'B', Bytes8 = 0x8E, ByteArray8 = 0x96,
    EmptyList = ']', EmptyTuple = ')', EmptySet = 0x8F, EmptyDict = '}',
    List = 'l', Tuple = 't', FrozenSet = 0x91, Dict = 'd', Tuple1 = 0x85, Tuple2 = 0x86, Tuple3 = 0x87,
    Append = 'a', Appends = 'e', AddItems = 0x90, SetItem = 's', SetItems = 'u',
    Memoize = 0x94, Put1 = 'q', Put4 = 'r', Get1 = 'h', Get4 = 'j', Protocol = 0x80, FrameLength = 0x95,
};

constexpr auto codeOpcodes = std::to_array<std::pair<std::uint8_t, std::string_view>>({
    {'c', "GLOBAL"}, {0x93, "STACK_GLOBAL"}, {'R', "REDUCE"}, {'b', "BUILD"}, {'i', "INST"}, {'o', "OBJ"},
    {0x81, "NEWOBJ"}, {0x92, "NEWOBJ_EX"}, {0x82, "EXT1"}, {0x83, "EXT2"}, {0x84, "EXT4"},
    {'P', "PERSID"}, {'Q', "BINPERSID"},
});
// clang-format on

constexpr std::uint64_t maxTextLength = (1U << 27U) - 1;
constexpr std::size_t maxContainerSize = (1U << 30U) - 1;
constexpr std::size_t maxSharedItems = 999;  // Python writes longer lists in several batches.

// This value marks an unused slot of the memo. It differs from Python's None, which is Value().
constexpr Value emptyMemoSlot(Kind::Other, 1);

[[noreturn, gnu::noinline]] void rejectOpcode(std::uint8_t opcode) {
    for (const auto& [code, name] : codeOpcodes) {
        if (code == opcode)
            reject(
                "the pickle names or calls Python code ({}), which Stowage never runs; a memory snapshot, as "
                "torch.cuda.memory._dump_snapshot writes it, is plain data",
                name);
    }
    reject("the pickle is damaged: 0x{:02X} is not an opcode of plain data", opcode);
}

[[noreturn, gnu::noinline]] void rejectDamaged(std::string_view how) {
    reject("the pickle is damaged: {}", how);
}

std::uint64_t bigEndian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8U | static_cast<std::uint8_t>(byte);
    return value;
}

std::string_view contentOf(std::span<const Value> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

bool startsWithReference(std::string_view opcodes) {
    return !opcodes.empty() && (opcodes.front() == Get1 || opcodes.front() == Get4);
}

[[noreturn, gnu::noinline]] void rejectLongList() {
    reject("a list is beyond the limit of {}", counted(maxContainerSize, "item"));
}

[[noreturn, gnu::noinline]] void rejectCutOff() {
    reject("the pickle ends too soon; is the file cut off?");
}

}  // namespace

Pickle::Pickle(std::string_view bytes, ReadProgress progress) : m_bytes(bytes) {
    static_assert(maxTextBytes >> positionBits == 0);
    orReject(checkTextSize(bytes.size()));
    // Snapshots have fewer containers than this, and memory that is reserved costs nothing until it is used.
    constexpr std::size_t bytesPerContainer = 128;
    m_containers.reserve(bytes.size() / bytesPerContainer);
    m_memo.reserve(bytes.size() / bytesPerContainer);
    atPlace([&] { return fmt::format("byte {}", groupDigits(static_cast<std::int64_t>(m_opcodePosition))); },
            [&] { run(progress); });
    if (m_mayHaveCycles) rejectCycles();
}

// Most opcodes take less time than a call, so all that this loop calls is inlined.
[[gnu::flatten]] void Pickle::run(ReadProgress& progress) {
    constexpr std::size_t bytesBetweenTicks = 256;
    for (std::size_t nextTick = 0; step(); m_opcodePosition = m_position) {
        if (m_position < nextTick) continue;
        nextTick = m_position + bytesBetweenTicks;
        progress.tick(m_position);
    }
    top();
}

std::string_view Pickle::take(std::uint64_t count) {
    if (count > m_bytes.size() - m_position) rejectCutOff();
    return {m_bytes.data() + std::exchange(m_position, m_position + count), count};
}

template <std::size_t width>
std::uint64_t Pickle::takeUnsigned() {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t value = 0;
    std::memcpy(&value, take(width).data(), width);
    return value;
}

void Pickle::memoGet(std::uint64_t slot) {
    if (slot >= m_memo.size() || m_memo[slot] == emptyMemoSlot)
        rejectDamaged("it refers to a value that it never stored");
    const Value value = m_memo[slot];
    if (value.isContainer()) m_containers[value.payload()].fetched = true;
    m_stack.push_back(value);
}

bool Pickle::step() {
    switch (const auto opcode = static_cast<std::uint8_t>(takeUnsigned<1>())) {
    case Get1: memoGet(takeUnsigned<1>()); break;
    case Get4: memoGet(takeUnsigned<4>()); break;
    case Memoize: memoPut(m_memo.size()); break;
    case Put1: memoPut(takeUnsigned<1>()); break;
    case Put4: memoPut(takeUnsigned<4>()); break;

    case None: m_stack.emplace_back(); break;
    case True:
    case False: m_stack.emplace_back(Kind::Integer, opcode == True); break;
    case Int1: m_stack.emplace_back(Kind::Integer, takeUnsigned<1>()); break;
    case Int2: m_stack.emplace_back(Kind::Integer, takeUnsigned<2>()); break;
    case Int4: m_stack.emplace_back(Kind::Integer, static_cast<std::int32_t>(takeUnsigned<4>())); break;
    case Long1: pushInteger(take(takeUnsigned<1>())); break;
    case Long4: pushInteger(take(takeUnsigned<4>())); break;
    case Float:
        m_stack.emplace_back(Kind::Real, m_wide.size());
        m_wide.push_back(bigEndian(take(8)));
        break;

    case Unicode1:
    case String1:
    case Bytes1: pushText(takeUnsigned<1>()); break;
    case Unicode4:
    case String4:
    case Bytes4: pushText(takeUnsigned<4>()); break;
    case Unicode8:
    case Bytes8:
    case ByteArray8: pushText(takeUnsigned<8>()); break;

    case EmptyList:
    case EmptyTuple:
    case EmptySet: pushEmptyContainer(Kind::List); break;
    case EmptyDict: pushEmptyContainer(Kind::Dict); break;
    case List:
    case Tuple:
    case FrozenSet: pushContainer(Kind::List, popMark()); break;
    case Dict: pushContainer(Kind::Dict, popMark()); break;
    case Tuple1:
    case Tuple2:
    case Tuple3: pushContainer(Kind::List, lastOnStack(opcode - Tuple1 + 1)); break;
    case Append: moveIntoContainer(Kind::List, lastOnStack(1)); break;
    case Appends:
    case AddItems: moveIntoContainer(Kind::List, popMark()); break;
    case SetItem: moveIntoContainer(Kind::Dict, lastOnStack(2)); break;
    case SetItems: moveIntoContainer(Kind::Dict, popMark()); break;

    case Mark: beginItems(); break;
    case Pop: m_stack.resize(lastOnStack(1)); break;
    case PopMark: m_stack.resize(popMark()); break;
    case Dup:
        m_mayHaveCycles = true;
        m_stack.push_back(top());
        break;
    case Protocol: take(1); break;
    case FrameLength: take(8); break;
    case Stop: return false;
    default: rejectOpcode(opcode);
    }
    return true;
}

// Most of a snapshot is the same few call stacks, written out again for every event as references to their frames. The
// same opcodes make the same list, so they are run only the first time.
void Pickle::beginItems() {
    const bool fillsList = !m_stack.empty() && m_stack.back().kind() == Kind::List;
    if (fillsList && startsWithReference(m_bytes.substr(m_position))) {
        Container& list = m_containers[m_stack.back().payload()];
        if (list.size == 0 && !list.fetched) {
            takeReferences(list);
            return;
        }
    }
    m_marks.push_back(m_stack.size());
}

void Pickle::takeReferences(Container& list) {
    if (const auto* known = m_knownLists.find(m_bytes.substr(m_position))) {
        list.items = known->items.data();
        list.size = static_cast<std::uint32_t>(known->items.size());
        m_position += known->opcodes.size();
        return;
    }
    const std::size_t start = m_position;
    m_marks.push_back(m_stack.size());
    while (startsWithReference(m_bytes.substr(m_position)) && m_stack.size() - m_marks.back() < maxSharedItems) {
        m_opcodePosition = m_position;
        memoGet(takeUnsigned<1>() == Get1 ? takeUnsigned<1>() : takeUnsigned<4>());
    }
    if (!m_bytes.substr(m_position).starts_with(static_cast<char>(Appends))) return;
    ++m_position;
    moveIntoContainer(Kind::List, popMark());
    m_knownLists.add(m_bytes.substr(start, m_position - start), {list.items, list.size});
}

// The digits are in two's complement, least significant byte first. A number beyond 64 bits gets Kind::Other.
void Pickle::pushInteger(std::string_view digits) {
    const bool negative = !digits.empty() && static_cast<std::uint8_t>(digits.back()) >= 0x80;
    if (digits.size() == 9 && digits.back() == 0) digits.remove_suffix(1);
    std::uint64_t bits = negative ? ~std::uint64_t{0} : 0;
    for (std::size_t at = digits.size(); at-- > 0;) bits = bits << 8U | static_cast<std::uint8_t>(digits[at]);

    if (digits.size() < 8) {
        m_stack.emplace_back(Kind::Integer, bits);
    } else if (digits.size() == 8 && !negative) {
        m_stack.emplace_back(Kind::WideInteger, m_wide.size());
        m_wide.push_back(bits);
    } else {
        m_stack.emplace_back();
    }
}

void Pickle::pushText(std::uint64_t length) {
    const std::size_t position = m_position;
    take(length);
    m_stack.push_back(length <= maxTextLength ? Value(Kind::Text, length << positionBits | position) : Value());
}

void Pickle::pushEmptyContainer(Kind kind) {
    m_stack.emplace_back(kind, m_containers.size());
    m_containers.emplace_back();
}

void Pickle::pushContainer(Kind kind, std::size_t from) {
    pushEmptyContainer(kind);
    std::rotate(m_stack.begin() + static_cast<std::ptrdiff_t>(from), m_stack.end() - 1, m_stack.end());
    moveIntoContainer(kind, from + 1);
}

void Pickle::memoPut(std::uint64_t slot) {
    if (slot == m_memo.size()) {
        m_memo.push_back(top());
        return;
    }
    if (slot > m_position + 255) rejectDamaged("it numbers more values than it holds");
    if (slot > m_memo.size()) m_memo.resize(slot + 1, emptyMemoSlot);
    // If a slot changes, the references to it no longer make the same lists.
    if (m_memo[slot] != emptyMemoSlot) m_knownLists = {};
    m_memo[slot] = top();
}

Value Pickle::top() const {
    return m_stack[lastOnStack(1)];
}

std::size_t Pickle::popMark() {
    if (m_marks.empty()) rejectDamaged("it ends a list that it never began");
    const std::size_t mark = m_marks.back();
    m_marks.pop_back();
    return mark;
}

std::size_t Pickle::lastOnStack(std::size_t count) const {
    if (m_stack.size() < count + (m_marks.empty() ? 0 : m_marks.back())) rejectDamaged("a value is missing");
    return m_stack.size() - count;
}

// The values from `from` on go into the container just below them.
void Pickle::moveIntoContainer(Kind kind, std::size_t from) {
    const std::span<const Value> items = std::span(m_stack).subspan(from);
    if (from == 0 || m_stack[from - 1].kind() != kind) rejectDamaged("it adds items to something that takes none");
    if (kind == Kind::Dict && items.size() % 2 != 0) rejectDamaged("a key has no value");
    if (items.empty()) return;

    Container& container = m_containers[m_stack[from - 1].payload()];
    m_mayHaveCycles = m_mayHaveCycles || container.fetched;
    const bool mayShare = kind == Kind::List && container.size == 0 && items.size() <= maxSharedItems;
    const auto known = mayShare ? m_listsByContent.find(contentOf(items)) : m_listsByContent.end();
    if (known != m_listsByContent.end()) {
        container.items = known->second;
        container.size = static_cast<std::uint32_t>(items.size());
    } else {
        append(container, items);
        if (mayShare) m_listsByContent.emplace(contentOf({container.items, container.size}), container.items);
    }
    m_stack.resize(from);
}

// The first allocation fits exactly, so a list that grows is moved, and never changes items that others share.
void Pickle::append(Container& container, std::span<const Value> items) {
    const std::size_t size = container.size + items.size();
    if (size > maxContainerSize) rejectLongList();
    if (size > container.capacity) {
        const std::size_t capacity = container.size == 0 ? size : 2 * size;
        Value* moved = std::pmr::polymorphic_allocator<Value>(&m_items).allocate(capacity);
        std::uninitialized_copy_n(container.items, container.size, moved);
        container.items = moved;
        container.capacity = capacity & 0x7FFF'FFFFU;
    }
    std::ranges::uninitialized_copy(items, std::span(container.items + container.size, items.size()));
    container.size = static_cast<std::uint32_t>(size);
}

void Pickle::rejectCycles() const {
    enum class Visit : std::uint8_t { None, Open, Done };
    std::vector<Visit> visits(m_containers.size());
    std::vector<std::pair<Value, std::size_t>> path;  // Holds each open container and its next item's index.
    const auto enter = [&](Value value) {
        if (!value.isContainer() || visits[value.payload()] == Visit::Done) return;
        if (visits[value.payload()] == Visit::Open)
            reject("a list or a dictionary in the pickle contains itself, which none in a memory snapshot does");
        visits[value.payload()] = Visit::Open;
        path.emplace_back(value, 0);
    };
    for (enter(root()); !path.empty();) {
        const auto [container, next] = path.back();
        if (next < itemsOf(container).size()) {
            ++path.back().second;
            enter(itemsOf(container)[next]);
        } else {
            visits[container.payload()] = Visit::Done;
            path.pop_back();
        }
    }
}

void Pickle::expect(Value value, Kind kind) const {
    constexpr Keywords<Kind, 7> nouns{
        {"None or the like", "a whole number", "a whole number", "a fraction", "text", "a list", "a dictionary"}};
    if (value.kind() == kind) return;
    reject("{} is needed, not {}", nouns[kind],
           value.kind() == Kind::Text ? inQuotes(text(value)) : nouns[value.kind()]);
}

// The slow path of unsignedInteger: it reads an integer that is too wide for a Value, and rejects anything else.
std::uint64_t Pickle::wideInteger(Value value) const {
    if (value.kind() == Kind::Integer) reject("{} is negative", value.signedPayload());
    expect(value, Kind::WideInteger);
    return m_wide[value.payload()];
}

double Pickle::number(Value value) const {
    if (value.kind() == Kind::Real) return std::bit_cast<double>(m_wide[value.payload()]);
    return value.kind() == Kind::Integer ? static_cast<double>(value.signedPayload())
                                         : static_cast<double>(unsignedInteger(value));
}

}  // namespace stowage::trace
