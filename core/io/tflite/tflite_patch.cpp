#include "core/io/tflite/tflite_patch.h"

#include "core/io/tflite/tflite_model.h"

namespace stowage::tflite {
namespace {

constexpr int rootFields = 10;
constexpr std::size_t word = 4;

constexpr flatbuffers::voffset_t slotOf(int field) {
    return static_cast<flatbuffers::voffset_t>(4 + 2 * field);
}

template <class T>
const flatbuffers::Table& asTable(const T& object) {
    return reinterpret_cast<const flatbuffers::Table&>(object);
}

template <class T>
void store(std::string& bytes, std::size_t position, T value) {
    value = flatbuffers::EndianScalar(value);
    std::memcpy(&bytes[position], &value, sizeof value);
}

class Patcher {
public:
    explicit Patcher(std::string_view bytes) : m_old(bytes), m_file(bytes), m_model(*GetModel(bytes.data())) {}

    std::string run(std::span<const std::int32_t> offsets, std::span<const std::uint32_t> order) {
        constexpr std::size_t strictestAlignment = 64;
        writeRoot(offsets);
        padTo(strictestAlignment);
        const std::size_t shift = m_out.size();
        if (m_old.size() < FLATBUFFERS_MAX_BUFFER_SIZE && m_old.size() + shift >= FLATBUFFERS_MAX_BUFFER_SIZE)
            reject("with the plan it would pass the 2 GB that a FlatBuffer may have");
        m_out += m_old;
        for (const auto& [from, to] : m_referencesToOld) setReference(from, to + shift);
        shiftAbsolutePositions(shift);
        if (!std::ranges::is_sorted(order)) reorderOperators(order, shift);
        return std::move(m_out);
    }

private:
    std::size_t positionOf(const void* part) const { return static_cast<const char*>(part) - m_old.data(); }

    template <class T>
    std::size_t add(T value) {
        m_out.resize(m_out.size() + sizeof value);
        store(m_out, m_out.size() - sizeof value, value);
        return m_out.size() - sizeof value;
    }

    void padTo(std::size_t alignment, std::size_t ahead = 0) {
        m_out.resize((m_out.size() + ahead + alignment - 1) / alignment * alignment - ahead);
    }
    void setReference(std::size_t from, std::size_t to) { store(m_out, from, static_cast<std::uint32_t>(to - from)); }

    // Adds a table of four-byte fields and points the reference at `from` to it. Returns the position of field 0.
    std::size_t addTable(std::size_t from, const std::vector<bool>& present) {
        const std::size_t vtable = add(static_cast<std::uint16_t>(4 + 2 * present.size()));
        add(static_cast<std::uint16_t>(word * (present.size() + 1)));
        for (std::size_t field = 0; field < present.size(); ++field)
            add(static_cast<std::uint16_t>(present[field] ? word * (field + 1) : 0));
        padTo(word);
        setReference(from, add(static_cast<std::int32_t>(m_out.size() - vtable)));
        m_out.resize(m_out.size() + word * present.size());
        return m_out.size() - word * present.size();
    }

    // Adds a list of the old tables with room for one more. Returns the position of that last reference.
    std::size_t addList(std::size_t from, const std::vector<const void*>& tables) {
        setReference(from, add(static_cast<std::uint32_t>(tables.size() + 1)));
        for (const void* table : tables) m_referencesToOld.emplace_back(add(std::uint32_t{0}), positionOf(table));
        return add(std::uint32_t{0});
    }

    void writeRoot(std::span<const std::int32_t> offsets) {
        const flatbuffers::Table& root = asTable(m_model);
        const auto vtableSize = flatbuffers::ReadScalar<std::uint16_t>(root.GetVTable());
        for (int field = rootFields; 4 + 2 * field < vtableSize; ++field) {
            if (root.CheckField(slotOf(field)))
                reject("its root has field {}, which is newer than Stowage and cannot be carried over", field);
        }
        std::vector<bool> present(rootFields, true);
        for (int field = 1; field < rootFields; ++field)
            present[field] = root.CheckField(slotOf(field)) || isReplaced(field);

        add(std::uint32_t{0});
        m_out += ModelIdentifier();
        const std::size_t fields = addTable(0, present);
        store(m_out, fields, m_model.version());
        for (int field = 1; field < rootFields; ++field) {
            if (!present[field] || isReplaced(field)) continue;
            if (auto check = m_file.verifier(); !root.VerifyOffset(check, slotOf(field)))
                reject("field {} of its root is damaged", field);
            m_referencesToOld.emplace_back(fields + word * field,
                                           positionOf(root.GetPointer<const char*>(slotOf(field))));
        }
        writePlan(fields + word * (Model::VT_BUFFERS - 4) / 2, fields + word * (Model::VT_METADATA - 4) / 2, offsets);
    }

    static bool isReplaced(int field) {
        return slotOf(field) == Model::VT_BUFFERS || slotOf(field) == Model::VT_METADATA;
    }

    void writePlan(std::size_t buffersField, std::size_t metadataField, std::span<const std::int32_t> offsets) {
        constexpr std::size_t dataAlignment = 16;
        if (countOf(m_model.buffers()) == 0) reject("it lacks the empty buffer 0 that its tensors refer to");
        const std::vector<const void*> buffers(m_model.buffers()->begin(), m_model.buffers()->end());
        std::vector<const void*> metadata;
        for (flatbuffers::uoffset_t index = 0; index < countOf(m_model.metadata()); ++index) {
            if (textOf(m_model.metadata()->Get(index)->name()) != offlinePlanName)
                metadata.push_back(m_model.metadata()->Get(index));
        }
        const std::size_t bufferEntry = addList(buffersField, buffers);
        const std::size_t entry = addTable(addList(metadataField, metadata), {true, true});
        store(m_out, entry + word, static_cast<std::uint32_t>(buffers.size()));
        setReference(entry, add(static_cast<std::uint32_t>(offlinePlanName.size())));
        m_out.append(offlinePlanName).append(1, '\0');
        padTo(word);

        const std::size_t data = addTable(bufferEntry, {true});
        const std::array header{0, static_cast<std::int32_t>(m_file.subgraphCount()),
                                static_cast<std::int32_t>(offsets.size())};
        padTo(dataAlignment, word);
        setReference(data, add(static_cast<std::uint32_t>(word * (header.size() + offsets.size()))));
        for (const std::int32_t value : header) add(value);
        for (const std::int32_t value : offsets) add(value);
    }

    // Data that lies behind the FlatBuffer is found by its position in the file.
    void shiftAbsolutePositions(std::size_t shift) {
        constexpr flatbuffers::voffset_t largeCustomOptions = slotOf(9);
        const auto move = [&, check = m_file.verifier()](const flatbuffers::Table& table, flatbuffers::voffset_t slot) {
            if (!table.VerifyField<std::uint64_t>(check, slot, 1)) reject("an operator is damaged");
            const std::uint8_t* field = table.GetAddressOf(slot);
            std::uint64_t position = 0;
            if (field) std::memcpy(&position, field, sizeof position);
            position = flatbuffers::EndianScalar(position);
            if (position > 1) store(m_out, positionOf(field) + shift, position + shift);
        };
        for (const Buffer* buffer : *m_model.buffers()) move(asTable(*buffer), Buffer::VT_OFFSET);
        for (const SubGraph* graph : *m_model.subgraphs()) {
            for (flatbuffers::uoffset_t index = 0; index < countOf(graph->operators()); ++index)
                move(asTable(*graph->operators()->Get(index)), largeCustomOptions);
        }
    }

    void reorderOperators(std::span<const std::uint32_t> order, std::size_t shift) {
        for (flatbuffers::uoffset_t index = 0; index < countOf(m_model.metadata()); ++index) {
            if (textOf(m_model.metadata()->Get(index)->name()) == "model_control_dependencies")
                reject("it has control dependencies, which a new order would not keep; export it without reordering");
        }
        const auto& operators = *m_file.subgraph(0).operators();
        for (std::size_t position = shift + positionOf(operators.Data()); const std::uint32_t index : order) {
            setReference(position, shift + positionOf(operators.Get(index)));
            position += word;
        }
    }

    std::string_view m_old;
    ModelFile m_file;
    const Model& m_model;
    std::string m_out;
    // These references into the old file are filled in once its position is known.
    std::vector<std::pair<std::size_t, std::size_t>> m_referencesToOld;
};

}  // namespace

std::string withOfflinePlan(std::string_view model, std::span<const std::int32_t> offsets,
                            std::span<const std::uint32_t> order) {
    return Patcher(model).run(offsets, order);
}

}  // namespace stowage::tflite
