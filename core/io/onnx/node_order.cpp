#include "core/io/onnx/node_order.h"

#include "core/io/reader.h"

#include <queue>
#include <set>
#include <unordered_map>

namespace stowage::onnx {
namespace {

// Includes the names that the node's bodies read from outside.
std::vector<std::string_view> namesReadBy(const proto::Node& node) {
    std::vector<std::string_view> names(node.inputs.begin(), node.inputs.end());
    for (const proto::Attribute& attribute : node.attributes) {
        if (!attribute.graph) continue;
        const proto::Graph& body = *attribute.graph;
        std::set<std::string_view> read;
        for (const proto::ValueInfo& output : body.outputs) read.insert(output.name);
        for (const proto::Node& inner : body.nodes)
            std::ranges::copy(namesReadBy(inner), std::inserter(read, read.end()));
        for (const proto::Node& inner : body.nodes) {
            for (const std::string& output : inner.outputs) read.erase(output);
        }
        for (const proto::ValueInfo& input : body.inputs) read.erase(input.name);
        for (const proto::Tensor& initializer : body.initializers) read.erase(initializer.name);
        names.insert(names.end(), read.begin(), read.end());
    }
    return names;
}

}  // namespace

std::vector<const proto::Node*> topologicalOrder(const proto::Graph& graph) {
    const std::vector<proto::Node>& nodes = graph.nodes;
    std::unordered_map<std::string_view, std::size_t> producers;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::string& output : nodes[index].outputs) producers.emplace(output, index);
    }
    producers.erase("");
    std::vector<std::vector<std::size_t>> readers(nodes.size());
    std::vector<std::size_t> pendingInputs(nodes.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::string_view name : namesReadBy(nodes[index])) {
            const auto producer = producers.find(name);
            if (producer == producers.end()) continue;
            readers[producer->second].push_back(index);
            ++pendingInputs[index];
        }
        if (pendingInputs[index] == 0) ready.push(index);
    }
    std::vector<const proto::Node*> order;
    while (!ready.empty()) {
        const std::size_t next = ready.top();
        ready.pop();
        order.push_back(&nodes[next]);
        for (const std::size_t reader : readers[next]) {
            if (--pendingInputs[reader] == 0) ready.push(reader);
        }
    }
    if (order.size() == nodes.size()) return order;
    const proto::Node& stuck = nodes[std::ranges::find_if(pendingInputs, std::identity{}) - pendingInputs.begin()];
    reject("node {} ({}) can never run: it waits for a cycle of nodes", inQuotes(stuck.name), printable(stuck.type));
}

}  // namespace stowage::onnx
