#include "tests/support/tflite_builder.h"

#include "core/tflite/codes.h"

#include <flatbuffers/flatbuffers.h>
#include <flatbuffers/flexbuffers.h>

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
        return finish(subgraphs, metadata);
    }

    std::string buildRepetitive(std::size_t tensors, std::size_t ops) {
        m_codes.push_back(table({}));
        // Each entry refers to an empty table that lies further on than all of them.
        const Reference empty = table({});
        const auto repeated = [&](std::size_t count) {
            std::uint32_t* entries = nullptr;
            const Reference vector = m_out.CreateUninitializedVector(count, &entries).Union();
            for (std::uint32_t index = 0; index < count; ++index) entries[index] = vector.o - empty.o - 4 * (index + 1);
            return vector;
        };
        return finish({table({{0, repeated(tensors)}, {3, repeated(ops)}})}, {});
    }

private:
    std::string finish(const std::vector<Reference>& subgraphs, const std::vector<Reference>& metadata) {
        m_out.Finish(
            table({{1, list(m_codes)}, {2, list(subgraphs)}, {4, list(m_buffers)}, {6, list(metadata)}}, {{0, 3}}),
            "TFL3");
        return {reinterpret_cast<const char*>(m_out.GetBufferPointer()), m_out.GetSize()};
    }

    // Numbers take four bytes each, which little-endian readers of narrower fields do not mind.
    Reference table(const std::vector<std::pair<int, Reference>>& references,
                    const std::vector<std::pair<int, std::int32_t>>& numbers = {}) {
        const auto slot = [](int field) { return static_cast<flatbuffers::voffset_t>(4 + 2 * field); };
        const auto start = m_out.StartTable();
        for (const auto& [field, reference] : references) m_out.AddOffset(slot(field), reference);
        for (const auto& [field, number] : numbers) m_out.AddElement(slot(field), number);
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

    Reference quantization(const TfliteTensor& source) {
        if (source.scales == 0) return {};
        return table({{2, list(std::vector(source.scales, 1.0F))}, {3, list(std::vector<std::int64_t>(source.scales))}},
                     {{6, source.quantizedDimension}});
    }

    Reference tensor(const TfliteTensor& source) {
        const TfliteNumbers data = source.constant ? TfliteNumbers{7} : source.data;
        const std::int32_t index = data.empty() ? 0 : buffer(data);
        return table(
            {{0, list(source.shape)}, {3, text(source.name)}, {4, quantization(source)}, {7, list(source.signature)}},
            {{1, source.type}, {2, index}, {5, source.variable}, {8, source.hasRank}});
    }

    Reference options(const TfliteOptions& source) {
        std::vector<std::pair<int, Reference>> lists;
        std::vector<std::pair<int, std::int32_t>> numbers;
        for (const auto& [field, value] : source.fields) {
            if (const auto* number = std::get_if<std::int32_t>(&value)) numbers.emplace_back(field, *number);
            if (const auto* values = std::get_if<TfliteNumbers>(&value)) lists.emplace_back(field, list(*values));
        }
        return source.type == 0 ? Reference() : table(lists, numbers);
    }

    Reference customOptions(const TfliteOp& source) {
        if (source.customOptions.empty()) return {};
        flexbuffers::Builder map;
        map.Map(source.customOptions);
        map.Finish();
        return list(map.GetBuffer());
    }

    Reference op(const TfliteOp& source) {
        const int typeField = source.options.inSecondUnion ? 11 : 3;
        m_codes.push_back(table({{1, text(source.customCode)}}, {{0, std::min(source.code, 127)}, {3, source.code}}));
        return table({{1, list(source.inputs)},
                      {2, list(source.outputs)},
                      {typeField + 1, options(source.options)},
                      {5, customOptions(source)}},
                     {{0, m_codes.size() - 1}, {typeField, source.options.type}});
    }

    Reference subgraph(const TfliteGraph& graph) {
        std::vector<Reference> tensors;
        tensors.reserve(graph.tensors.size());
        for (const TfliteTensor& source : graph.tensors) tensors.push_back(tensor(source));
        std::vector<Reference> ops;
        ops.reserve(graph.ops.size());
        for (const TfliteOp& source : graph.ops) ops.push_back(op(source));
        return table({{0, list(tensors)}, {1, list(graph.inputs)}, {2, list(graph.outputs)}, {3, list(ops)}});
    }

    flatbuffers::FlatBufferBuilder m_out;
    std::vector<Reference> m_buffers;
    std::vector<Reference> m_codes;
};

}  // namespace

std::int32_t tfliteCode(std::string_view type) {
    for (std::int32_t code = 0; code < 256; ++code) {
        if (tflite::operatorName(code) == type) return code;
    }
    throw std::runtime_error("there is no operator " + std::string(type));
}

TfliteTensor tfliteVector(const TfliteNumbers& values) {
    return {.shape = {static_cast<std::int32_t>(values.size())}, .type = tflite::int32Type, .data = values};
}

std::string buildRepetitiveTflite(std::size_t tensors, std::size_t ops) {
    return Builder().buildRepetitive(tensors, ops);
}

std::string buildTflite(const std::vector<TfliteGraph>& graphs, const std::vector<std::int32_t>& offlinePlan) {
    return Builder().build(graphs, offlinePlan);
}

}  // namespace stowage::test
