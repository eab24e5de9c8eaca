#include "core/io/xla/assignment.h"

#include "core/io/reader.h"
#include "core/io/xla/scanner.h"

namespace stowage::xla {
namespace {

template <class T>
T required(std::optional<T> found, std::string_view what) {
    if (!found) reject("{} is missing or malformed", what);
    return *found;
}

// Splits "while.5{1}" into the instruction and the index. XLA writes the empty index as "{}" or not at all.
std::pair<std::string_view, std::string_view> splitIndex(std::string_view name) {
    const std::size_t brace = std::min(name.find('{'), name.size());
    const std::string_view index = name.substr(brace);
    return {name.substr(0, brace), index == "{}" ? "" : index};
}

// Reads "7: size 24, parameter 0, shape |f32[6]| at ShapeIndex {}, maybe-live-out:".
Allocation parseAllocation(Scanner line) {
    Allocation allocation{.number = required(line.number(), "the allocation's number"),
                          .size = required(line.numberAfter(" size "), "the allocation's size")};
    const auto has = [&](std::string_view flag) { return line.rest().find(flag) != std::string_view::npos; };
    if (!line.rest().ends_with(':')) reject("the line is cut off");
    allocation.color = Scanner(line).numberAfter(", color ").value_or(0);
    allocation.isLiveOut = has(", maybe-live-out");
    if (allocation.isLiveOut) allocation.kind = AllocationKind::Output;
    if (has(", parameter ")) allocation.kind = AllocationKind::Parameter;
    if (has(", constant")) allocation.kind = AllocationKind::Constant;
    if (has(", thread-local")) allocation.kind = AllocationKind::ThreadLocal;
    return allocation;
}

// Reads "333 arg_tuple.176{1} (phi) @0> (size=8192,offset=0): f32[16,128]{1,0}".
Value parseValue(Scanner line, const Allocation& allocation) {
    required(line.until(" "), "the value's number");
    const std::string_view label = required(line.until(">"), "the value's name");
    const auto [instruction, index] = splitIndex(label.substr(0, label.find(' ')));
    if (instruction.empty()) reject("the value's name is missing or malformed");
    Value value{.instruction = instruction,
                .index = index,
                .size = required(line.numberAfter("(size="), "the value's size"),
                .offset = required(line.numberAfter(",offset="), "the value's offset")};
    required(line.until("): "), "the value's shape");
    value.shape = line.rest();
    if (value.offset + value.size > allocation.size)
        reject("{} ends beyond allocation {}, which has {}", inQuotes(instruction), allocation.number,
               formatExactBytes(allocation.size));
    return value;
}

class AssignmentParser {
public:
    explicit AssignmentParser(Assignment& assignment) : m_assignment(assignment) {}

    void parse(std::string_view line) {
        if (line.empty() || enterSection(line)) return;
        switch (m_section) {
        case Section::Allocations: parseAllocationLine(Scanner(line)); break;
        case Section::Sequence: parseStep(Scanner(line)); break;
        case Section::Ranges: parseRange(line); break;
        case Section::Other: break;
        }
    }

private:
    enum class Section : std::uint8_t { Other, Allocations, Sequence, Ranges };

    bool enterSection(std::string_view line) {
        if (line == "BufferAssignment:") {
            if (!m_assignment.allocations.empty()) reject("a second module begins here; give each a file of its own");
            m_section = Section::Allocations;
        } else if (line == "InstructionSequence:") {
            m_assignment.sequence.clear();
            m_section = Section::Sequence;
        } else if (line == "BufferLiveRange:") {
            m_section = Section::Ranges;
        } else if (Scanner total(line); total.skip("Total bytes used: ")) {
            m_assignment.statedTotal = required(total.number(), "the total");
            m_section = Section::Other;
        } else if (line.starts_with("Live ranges at ") || line.starts_with("HloLiveRange") || line == "Used values:") {
            m_assignment.hasRanges = m_assignment.hasRanges || m_section == Section::Ranges;
            m_section = Section::Other;
        } else {
            return false;
        }
        return true;
    }

    void parseAllocationLine(Scanner line) {
        std::vector<Allocation>& allocations = m_assignment.allocations;
        if (line.skip("allocation ")) {
            allocations.push_back(parseAllocation(line));
            if (allocations.back().size >= maxBytes - m_total) reject("the sizes add up to the limit of 2^62 bytes");
            m_total += allocations.back().size;
        } else if (!allocations.empty() && line.skip("value: <")) {
            allocations.back().values.push_back(parseValue(line, allocations.back()));
        } else {
            reject("{} is neither an allocation nor one of its values", inQuotes(line.rest()));
        }
    }

    // Reads "12:wrapped_broadcast".
    void parseStep(Scanner line) {
        const std::int64_t step = required(line.number(), "the step's number");
        if (!line.skip(":") || line.rest().empty()) reject("the instruction's name is missing or malformed");
        if (step != std::ssize(m_assignment.sequence))
            reject("this is step {}, but step {} must come next", step, m_assignment.sequence.size());
        m_assignment.sequence.push_back(line.rest());
    }

    // Reads "while.5{1}:141-145".
    void parseRange(std::string_view text) {
        Scanner line(text);
        const std::string_view name = required(line.until(":"), "the range");
        const Lifetime range{required(line.number(), "the range's start"),
                             required(line.numberAfter("-"), "the range's end")};
        if (range.last < range.first) reject("the range of {} ends before it starts", inQuotes(name));
        if (range.first >= std::ssize(m_assignment.sequence) || range.last > std::ssize(m_assignment.sequence))
            reject("the range of {} lies beyond the {}", inQuotes(name), counted(m_assignment.sequence.size(), "step"));
        m_assignment.ranges[splitIndex(name)] = range;
    }

    Assignment& m_assignment;
    Section m_section = Section::Other;
    Bytes m_total = 0;
};

}  // namespace

std::optional<Lifetime> Assignment::rangeOf(const Value& value) const {
    const auto range = ranges.find({value.instruction, value.index});
    return range == ranges.end() ? std::nullopt : std::optional(range->second);
}

Bytes Assignment::total() const {
    Bytes sum = 0;
    for (const Allocation& allocation : allocations) sum += allocation.size;
    return sum;
}

void parseInto(Assignment& assignment, std::string_view text, const ReadContext& context) {
    AssignmentParser parser(assignment);
    ReadProgress progress(context, text.size());
    Scanner lines(text);
    for (std::size_t number = 1; !lines.rest().empty(); ++number) {
        progress.tick(text.size() - lines.rest().size());
        atPlace([&] { return fmt::format("line {}", number); }, [&] { parser.parse(lines.line()); });
    }
}

Bytes totalOf(std::string_view text) {
    Bytes total = 0;
    for (Scanner lines(text); !lines.rest().empty();) {
        Scanner line(lines.line());
        if (line.skip("Total bytes used")) break;
        if (line.skip("allocation ")) total = std::min(total + line.numberAfter(" size ").value_or(0), maxBytes - 1);
    }
    return total;
}

}  // namespace stowage::xla
