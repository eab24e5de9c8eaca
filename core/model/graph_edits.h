#pragma once

#include "core/model/edit.h"

// Edits that build a graph by hand. After each, a result that no op reads is an output of the graph.
namespace stowage {

// A type of operator that the editor offers, with what it lets a runtime do.
struct OpType {
    std::string_view name;
    bool isView = false;
    InPlace inPlace = InPlace::No;
    FusionKind fusion = FusionKind::Unfusable;
};

std::span<const OpType> opTypes();

// Says why the ops of a document cannot be changed by hand, if they cannot.
Status checkGraphIsEditable(const Document& document);

// Adds an op after the last one that writes any of its inputs. Its result, the document's last tensor, is as large as
// its first input. Without inputs it reads the result of the last op, or else a new input of the graph.
Result<Edit> additionOfOp(const Document& document, const OpType& type, std::vector<TensorId> inputs);

// Makes the op read the tensor or, if it does already, stop reading it.
Result<Edit> connectionOf(const Document& document, TensorId tensor, OpId op);

Result<Edit> retypingOf(const Document& document, OpId op, const OpType& type);

// The op's results go with it, and their readers read its first input instead.
Result<Edit> removalOfOp(const Document& document, OpId op);

}  // namespace stowage
