#include "core/io/xla/hlo_metadata.h"

#include "core/io/reader.h"
#include "core/io/xla/scanner.h"

namespace stowage::xla {
namespace {

constexpr auto tableTitles =
    std::to_array<std::string_view>({"FileNames", "FunctionNames", "FileLocations", "StackFrames"});

// Reads the quoted string that follows `mark`. XLA escapes it as C does, with three octal digits for each byte beyond
// ASCII.
std::string quotedAfter(std::string_view text, std::string_view mark) {
    constexpr int octalDigits = 3;
    Scanner scanner(text);
    if (!scanner.until(mark) || !scanner.skip("\"")) return {};
    std::string result;
    for (std::string_view rest = scanner.rest(); !rest.empty() && rest.front() != '"'; rest.remove_prefix(1)) {
        if (rest.front() == '\\' && rest.size() > 1) {
            rest.remove_prefix(1);
            unsigned char byte = 0;
            const std::string_view digits = rest.substr(0, octalDigits);
            if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr - digits.data() ==
                octalDigits) {
                result += static_cast<char>(byte);
                rest.remove_prefix(octalDigits - 1);
                continue;
            }
        }
        result += rest.front();
    }
    return toValidUtf8(result);
}

// The opcode stands between the shape and the operands. A shape has brackets of its own, but none after " word".
std::string_view opcodeOf(std::string_view definition) {
    for (std::size_t open = definition.find('('); open != std::string_view::npos;
         open = definition.find('(', open + 1)) {
        const std::size_t before = definition.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789-", open - 1);
        if (open > 0 && before < open - 1 && definition[before] == ' ')
            return definition.substr(before + 1, open - before - 1);
    }
    return {};
}

bool hasSource(std::string_view metadata) {
    return metadata.find("source_line=") != std::string_view::npos ||
           metadata.find("stack_frame_id=") != std::string_view::npos;
}

std::string withoutFolder(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace

void HloMetadata::add(std::string_view text, const ReadContext& context) {
    ReadProgress progress(context, text.size());
    std::string_view table;
    std::string_view computation;
    for (Scanner lines(text); !lines.rest().empty();) {
        progress.tick(text.size() - lines.rest().size());
        Scanner line(lines.line());
        if (std::ranges::count(tableTitles, line.rest()) > 0) {
            table = line.rest();
        } else if (const auto id = line.number()) {
            m_rows[{table, *id}] = line.rest();
        } else if (line.rest().ends_with(" {")) {
            line.skip("ENTRY ");
            line.skip("%");
            computation = line.until(" ").value_or("");
        } else {
            addInstruction(line.rest(), computation);
        }
    }
}

void HloMetadata::addInstruction(std::string_view line, std::string_view computation) {
    Scanner scanner(line);
    if (scanner.skip("from instruction:")) scanner.skip(" ");
    scanner.skip("ROOT ");
    scanner.skip("%");
    const auto name = scanner.until(" = ");
    if (!name) return;
    Entry& entry = m_instructions[*name];
    entry.opcode = opcodeOf(scanner.rest());
    if (Scanner operands = scanner; operands.until("%"))
        entry.operand = operands.rest().substr(0, operands.rest().find_first_of(",)"));
    if (Scanner metadata = scanner; metadata.until(", metadata={")) entry.metadata = metadata.rest();
    if (scanner.until(", calls=%")) entry.callee = scanner.rest().substr(0, scanner.rest().find(','));
    if (!computation.empty() && hasSource(entry.metadata)) m_computations[computation] = entry.metadata;
}

std::string_view HloMetadata::rowOf(std::string_view table, std::optional<std::int64_t> id) const {
    const auto row = m_rows.find({table, id.value_or(-1)});
    return row == m_rows.end() ? "" : row->second;
}

std::string HloMetadata::sourceOf(std::string_view metadata) const {
    const auto numberIn = [](std::string_view text, std::string_view mark) { return Scanner(text).numberAfter(mark); };
    if (const auto line = numberIn(metadata, "source_line="))
        return fmt::format("{}:{}", withoutFolder(quotedAfter(metadata, "source_file=")), *line);
    const std::string_view frame = rowOf("StackFrames", numberIn(metadata, "stack_frame_id="));
    const std::string_view location = rowOf("FileLocations", numberIn(frame, "file_location_id="));
    const auto line = numberIn(location, " line=");
    if (!line) return {};
    return fmt::format("{}:{} {}",
                       withoutFolder(quotedAfter(rowOf("FileNames", numberIn(location, "file_name_id=")), " ")), *line,
                       quotedAfter(rowOf("FunctionNames", numberIn(location, "function_name_id=")), " "));
}

// A fusion often has no metadata of its own, but the instructions inside it do.
std::string_view HloMetadata::metadataOf(const Entry& entry) const {
    const auto callee = m_computations.find(entry.callee);
    return hasSource(entry.metadata) || callee == m_computations.end() ? entry.metadata : callee->second;
}

// The copies and conversions that XLA inserts have no metadata, so they stand for their operand.
const HloMetadata::Entry& HloMetadata::originalOf(const Entry& entry) const {
    constexpr int mostHops = 8;
    const Entry* original = &entry;
    for (int hops = 0; hops < mostHops && metadataOf(*original).empty(); ++hops) {
        const auto operand = m_instructions.find(original->operand);
        if (operand != m_instructions.end()) original = &operand->second;
    }
    return *original;
}

Provenance HloMetadata::of(std::string_view instruction) const {
    const auto found = m_instructions.find(instruction);
    if (found == m_instructions.end()) return {};
    const Entry& entry = found->second;
    const Entry& original = originalOf(entry);
    const std::string_view metadata = metadataOf(original);
    Provenance provenance{.opType = toValidUtf8(entry.opcode), .source = sourceOf(metadata)};
    std::string name = quotedAfter(metadata, "op_name=");
    if (name.find('/') == std::string::npos) {
        if (entry.opcode == "parameter") provenance.argument = name;
        if (&original != &entry && original.opcode == "parameter" && !name.empty())
            provenance.scope = provenance.source = "copies of parameters";
        return provenance;
    }
    // A fused instruction lists several names, and older versions add a primitive's settings in square brackets.
    name = name.substr(0, name.find_first_of(";["));
    const std::size_t slash = name.rfind('/');
    if (slash == std::string::npos) return provenance;
    if (&original == &entry) provenance.opType = name.substr(slash + 1);
    provenance.scope = name.substr(0, slash);
    return provenance;
}

}  // namespace stowage::xla
