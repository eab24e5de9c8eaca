#pragma once

#include "core/io/import.h"

#include <unordered_map>

namespace stowage::xla {

// Where in the user's program an instruction comes from. A field is empty if the dump does not say.
struct Provenance {
    std::string opType;    // JAX's primitive, such as "dot_general", or else XLA's own opcode.
    std::string scope;     // "jit(train_step)/jvp(block0)/mlp"
    std::string source;    // "model.py:42", followed by the function if the dump names it.
    std::string argument;  // For a parameter of the module, the name that it has in Python.
};

// Collects the metadata of instructions. It is only a help, so a line that is not understood is passed over.
class HloMetadata {
public:
    // Takes the text of a module, or the list of values in which XLA quotes instructions. The text must outlive this.
    void add(std::string_view text, const ReadContext& context);

    Provenance of(std::string_view instruction) const;

private:
    struct Entry {
        std::string_view opcode;
        std::string_view metadata;  // What follows "metadata={".
        std::string_view callee;
        std::string_view operand;  // The first one.
    };

    void addInstruction(std::string_view line, std::string_view computation);
    std::string_view metadataOf(const Entry& entry) const;
    const Entry& originalOf(const Entry& entry) const;
    std::string sourceOf(std::string_view metadata) const;
    std::string_view rowOf(std::string_view table, std::optional<std::int64_t> id) const;

    std::unordered_map<std::string_view, Entry> m_instructions;
    // For each computation, the metadata of its last instruction that has a source.
    std::unordered_map<std::string_view, std::string_view> m_computations;
    // Newer versions keep files, functions, lines and frames in numbered tables at the top of the module.
    std::map<std::pair<std::string_view, std::int64_t>, std::string_view> m_rows;
};

}  // namespace stowage::xla
