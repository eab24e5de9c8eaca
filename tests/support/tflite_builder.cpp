#include "tests/support/tflite_builder.h"

#include <flatbuffers/flatbuffers.h>

namespace stowage::test {
namespace {

using Reference = flatbuffers::Offset<void>;

class Builder {
public:
    std::string build(const std::vector<TfliteGraph>& graphs, const std::vector<std::int32_t>& offlinePlan) {
        m_buffers.push_back(table({}));
        std::vector<Reference> subgraphs;
        subgraphs.reserve(graphs.size());
        for (const TfliteGraph& graph : graphs) subgraphs.push_back(subgraph(graph));
        std::vector<Reference> metadata;
        if (!offlinePlan.empty())
            metadata.push_back(table({{0, text("OfflineMemoryAllocation")}}, {{1, buffer(offlinePlan)}}));
        m_out.Finish(
            table({{1, list(m_codes)}, {2, list(subgraphs)}, {4, list(m_buffers)}, {6, list(metadata)}}, {{0, 3}}),
            "TFL3");
        return {reinterpret_cast<const char*>(m_out.GetBufferPointer()), m_out.GetSize()};
    }

private:
    // Numbers take four bytes each, which little-endian readers of narrower fields do not mind.
    Reference table(const std::vector<std::pair<int, Reference>>& references,
                    const std::vector<std::pair<int, std::int32_t>>& numbers = {}) {
        const auto slot = [](int field) { return static_cast<flatbuffers::voffset_t>(4 + 2 * field); };
        const auto start = m_out.StartTable();
        for (const auto& [field, reference] : references) m_out.AddOffset(slot(field), reference);
        for (const auto& [field, number] : numbers) m_out.AddElement(slot(field), number, 0);
        return {m_out.EndTable(start)};
    }

    template <class T>
    Reference list(const std::vector<T>& elements) {
        return m_out.CreateVector(elements).Union();
    }

    Reference text(const std::string& content) { return m_out.CreateString(content).Union(); }

    std::int32_t buffer(const std::vector<std::int32_t>& words) {
        const auto data = m_out.CreateVector(reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size());
        m_buffers.push_back(table({{0, data.Union()}}));
        return static_cast<std::int32_t>(m_buffers.size()) - 1;
    }

    Reference subgraph(const TfliteGraph& graph) {
        std::vector<Reference> tensors;
        for (const TfliteTensor& tensor : graph.tensors) {
            const std::int32_t data = tensor.constant ? buffer({7}) : 0;
            tensors.push_back(table({{0, list(tensor.shape)}, {3, text(tensor.name)}},
                                    {{1, tensor.type}, {2, data}, {5, tensor.variable}}));
        }
        std::vector<Reference> ops;
        for (const TfliteOp& op : graph.ops) {
            const Reference options =
                op.subgraphs.empty() ? Reference() : table({}, {{0, op.subgraphs.front()}, {1, op.subgraphs.back()}});
            ops.push_back(table({{1, list(op.inputs)}, {2, list(op.outputs)}, {4, options}}, {{0, m_codes.size()}}));
            m_codes.push_back(table({}, {{0, std::min(op.code, 127)}, {3, op.code}}));
        }
        return table({{0, list(tensors)}, {1, list(graph.inputs)}, {2, list(graph.outputs)}, {3, list(ops)}});
    }

    flatbuffers::FlatBufferBuilder m_out;
    std::vector<Reference> m_buffers;
    std::vector<Reference> m_codes;
};

}  // namespace

std::string buildTflite(const std::vector<TfliteGraph>& graphs, const std::vector<std::int32_t>& offlinePlan) {
    return Builder().build(graphs, offlinePlan);
}

}  // namespace stowage::test
