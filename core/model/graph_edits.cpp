#include "core/model/graph_edits.h"

#include "core/model/document_kind.h"
#include "core/model/nesting.h"

#include <set>

namespace stowage {
namespace {

constexpr std::array opTypeTable{
    OpType{"Conv", false, InPlace::No, FusionKind::Complex},
    OpType{"MatMul", false, InPlace::No, FusionKind::Complex},
    OpType{"Relu", false, InPlace::Allowed, FusionKind::Simple},
    OpType{"Add", false, InPlace::Allowed, FusionKind::Simple},
    OpType{"Pool"},
    OpType{"Concat"},
    OpType{"Softmax"},
    OpType{"Reshape", true},
};

std::vector<Op> opsOf(const Document& document) {
    std::vector<Op> ops;
    for (const Op& op : document.ops) ops.push_back(op);
    return ops;
}

std::set<TensorId> tensorsReadIn(const Document& document) {
    std::set<TensorId> read;
    for (const Op& op : document.ops) read.insert(op.inputs.begin(), op.inputs.end());
    return read;
}

// Only a tensor that has just gained its first reader or lost its last one changes its role.
Edit editLeadingTo(Document after, const Document& before) {
    const std::set<TensorId> readNow = tensorsReadIn(after);
    std::set<std::string_view> readBefore;
    for (const TensorId id : tensorsReadIn(before)) readBefore.insert(before.tensors[id].name);
    for (const Op& op : after.ops) {
        for (const TensorId id : op.outputs) {
            const bool wasRead = readBefore.contains(after.tensors[id].name);
            const std::optional<Role> role = after.tensors[id].role;
            if (readNow.contains(id) && !wasRead && role == Role::Output) after.tensors.edit(id).role.reset();
            if (!readNow.contains(id) && wasRead && !role) after.tensors.edit(id).role = Role::Output;
        }
    }
    return {.graph = after};
}

void setOps(Document& document, std::vector<Op> ops) {
    document.ops = {};
    for (Op& op : ops) document.ops.append(std::move(op));
}

std::optional<OpId> lastWriterOf(const Document& document, TensorId tensor) {
    std::optional<OpId> writer;
    for (const OpId id : document.ops.ids()) {
        if (std::ranges::count(document.ops[id].outputs, tensor) > 0) writer = id;
    }
    return writer;
}

// Returns "conv1", or the first such name that no op and no tensor has.
std::string freshNameFor(const Document& document, const OpType& type) {
    for (std::size_t number = 1;; ++number) {
        std::string name = lowerCased(type.name) + std::to_string(number);
        const auto hasIt = [&](const auto& named) { return named.name == name; };
        if (!document.ops.any(hasIt) && !document.tensors.any(hasIt)) return name;
    }
}

void setType(Op& op, const OpType& type) {
    op.type = type.name;
    op.view = type.isView;
    op.inPlace = type.inPlace;
    op.fusion = type.fusion == FusionKind::Unfusable ? std::nullopt : std::optional(type.fusion);
}

}  // namespace

std::span<const OpType> opTypes() {
    return opTypeTable;
}

Status checkGraphIsEditable(const Document& document) {
    if (document.sizeInference || !document.tfliteModels.empty())
        return fail("these operators are the model's own; save it as a document and open that to change them");
    if (hasControlFlow(document)) return fail("a graph with loops or choices can be changed only in its file");
    if (!document.tensors.empty() && document.ops.empty())
        return fail("these tensors have lifetimes of their own; start a graph in a new document, with Ctrl+N");
    return {};
}

Result<Edit> additionOfOp(const Document& document, const OpType& type, std::vector<TensorId> inputs) {
    constexpr Bytes firstSize = 4096;
    if (const Status editable = checkGraphIsEditable(document); !editable) return fail(editable.error());
    Document after = document;
    std::vector<Op> ops = opsOf(document);
    if (inputs.empty() && !ops.empty() && !ops.back().outputs.empty()) inputs = {ops.back().outputs.front()};
    if (inputs.empty()) {
        applyEdit(after, additionOf(after, {{.name = "input", .size = firstSize, .role = Role::Input}}));
        inputs = {static_cast<TensorId>(after.tensors.size() - 1)};
    }
    Step step = 0;
    for (const TensorId input : inputs) {
        if (const auto writer = lastWriterOf(document, input)) step = std::max(step, stepOf(*writer) + 1);
    }
    const Tensor& first = after.tensors[inputs.front()];
    Tensor result{.name = freshNameFor(document, type),
                  .size = sizeOf(first).value_or(firstSize),
                  .pool = first.pool,
                  .role = Role::Output};
    Op op{.name = result.name, .inputs = std::move(inputs), .outputs = {static_cast<TensorId>(after.tensors.size())}};
    setType(op, type);
    after.tensors.append(std::move(result));
    ops.insert(ops.begin() + step, std::move(op));
    setOps(after, std::move(ops));
    return editLeadingTo(std::move(after), document);
}

Result<Edit> connectionOf(const Document& document, TensorId tensor, OpId op) {
    if (const Status editable = checkGraphIsEditable(document); !editable) return fail(editable.error());
    Document after = document;
    std::vector<TensorId>& inputs = after.ops.edit(op).inputs;
    if (std::erase(inputs, tensor) == 0) {
        if (const auto writer = lastWriterOf(document, tensor); writer >= op)
            return fail("{} runs before {} is written; drag it to a later step first", inQuotes(document.ops[op].name),
                        inQuotes(document.tensors[tensor].name));
        inputs.push_back(tensor);
    }
    if (inputs.empty()) return fail("an operator needs at least one input");
    return editLeadingTo(std::move(after), document);
}

Result<Edit> retypingOf(const Document& document, OpId op, const OpType& type) {
    return checkGraphIsEditable(document).map([&] {
        Document after = document;
        Op& changed = after.ops.edit(op);
        // A name that was made from the old type would now mislead.
        const bool hasMadeUpName = changed.outputs.size() == 1 &&
                                   document.tensors[changed.outputs.front()].name == changed.name &&
                                   changed.name.starts_with(lowerCased(changed.type)) && changed.type != type.name;
        if (hasMadeUpName)
            after.tensors.edit(changed.outputs.front()).name = changed.name = freshNameFor(document, type);
        setType(changed, type);
        return Edit{.graph = after};
    });
}

Result<Edit> removalOfOp(const Document& document, OpId op) {
    if (const Status editable = checkGraphIsEditable(document); !editable) return fail(editable.error());
    const Op& removed = document.ops[op];
    std::vector<Op> ops = opsOf(document);
    ops.erase(ops.begin() + stepOf(op));
    if (ops.empty()) return Edit{.graph = TensorGraph()};
    std::vector<TensorId> results = removed.outputs;
    std::erase_if(results, [&](TensorId id) {
        return std::ranges::any_of(ops, [&](const Op& other) { return std::ranges::count(other.outputs, id) > 0; });
    });
    for (Op& reader : ops) {
        const auto lost = std::ranges::find_first_of(reader.inputs, results);
        if (lost != reader.inputs.end() && !removed.inputs.empty() &&
            std::ranges::count(reader.inputs, removed.inputs.front()) == 0)
            *lost = removed.inputs.front();
    }
    Document after = document;
    setOps(after, std::move(ops));
    applyEdit(after, removalOf(after, std::move(results)));
    return editLeadingTo(std::move(after), document);
}

}  // namespace stowage
