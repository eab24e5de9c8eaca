#pragma once

#include "core/model/options.h"
#include "core/model/runtime_needs.h"
#include "core/model/tensor_graph.h"

#include <memory>

namespace stowage {

class SizeInference;

namespace tflite {
struct Program;
}

// A TFLite model that a document was read from. If several share an arena, each has prefixes of its own.
struct TfliteModel {
    std::shared_ptr<const tflite::Program> program;
    std::string namePrefix;    // Comes before the names of the model's tensors and ops.
    std::string sourcePrefix;  // Comes before the sources of its tensors.
    bool operator==(const TfliteModel&) const = default;
};

// One of the methods of an ExecuTorch program, or one of the modules of an XLA dump. A document holds one part.
struct ProgramPart {
    std::string name;
    Bytes size = 0;  // What the part's own plan takes.
    bool operator==(const ProgramPart&) const = default;
};

// How a document's ops came to be in their order.
enum class OpOrder : std::uint8_t {
    AsImported,
    Rearranged,  // The user has moved ops, or has kept the result of a search as the document's own order.
    BestFound,   // The search that Options::reorder asks for has just run.
    ProvedBest,  // That search has also proved that no order has a lower peak.
};

// What users open, edit and save. Copies are cheap and independent.
struct Document : TensorGraph {
    std::string name;
    Options options;
    OpOrder order = OpOrder::AsImported;
    std::string excludes;                 // Says in words what the runtime needs on top of any plan.
    std::string replanningCaveat;         // If a plan other than the recorded one is only an estimate, this says why.
    bool gapsIgnored = false;             // The lifetimes are longer than the file's, so no plan may be called optimal.
    std::vector<std::string> dimensions;  // The symbolic dimensions that the sizes depend on.
    std::shared_ptr<const SizeInference> sizeInference;  // Null unless the model itself was opened.
    std::string path;                                    // The file that was read, if any. The path is never saved.
    std::vector<TfliteModel> tfliteModels;               // Empty unless the model itself was opened.
    Sparse<RuntimeNeeds> savedNeeds;  // Stands in for the models in a file that was saved with a target.
    Sparse<std::vector<ProgramPart>>
        parts;  // All that the file offers. This is empty unless the file itself was opened.
    Sparse<Trace> trace;
    IdVector<PoolId, std::string> pools{defaultPoolName};
    UnknownFields unknown;
    bool operator==(const Document&) const = default;
};

// The comparison is quick where the two documents share their storage.
bool equalButForPlanner(const Document& one, Document other);
// When this is true, an export must state the order of the ops as well as the offsets.
bool orderMayDifferFromModel(const Document& document);

// Returns whether the document is a method of an ExecuTorch program into which a new plan can be written.
bool takesPlanBack(const Document& document);

// Returns Document::excludes, or nothing if a target counts those things too.
std::string_view notIncluded(const Document& document);

// "'decode' (162 KiB) or 'prefill' (230 KiB)". If there are many parts, the largest are named.
std::string listParts(std::vector<ProgramPart> parts);

std::optional<PoolId> findPool(const Document& document, std::string_view name);
PoolId findOrAddPool(Document& document, std::string_view name);

}  // namespace stowage
