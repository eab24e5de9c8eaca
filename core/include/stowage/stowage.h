#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The library's whole interface. It needs C++17, and a later release only ever adds to it. Structs may
// gain members at their end, so name the members that you use.
namespace stowage {

// Thrown for bad input, a bad option or failed output. The message names the file, the place and the cause.
class PlanError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Each member means the same as the command-line option of its name. A member that is left empty or 0 takes the file's
// own value, or else the default.
struct PlanRequest {
    std::string planner;
    std::int64_t alignment = 0;
    std::string reuse;
    std::string io;
    std::string pool;
    std::map<std::string, std::int64_t> dims;
    std::optional<bool> reorder;
    double timeLimit = 0;  // In seconds.
    unsigned threads = 0;
    std::uint64_t seed = 0;
    // Any option that shapes a plan, by its name on the command line without the dashes, with its value as it is typed
    // there: {{"capacity", "96KiB"}, {"tensor", "boxes=[1,100]"}}. A flag's value is ignored.
    std::vector<std::pair<std::string, std::string>> options;
    std::string target;
};

// The arena of TensorFlow Lite Micro on a target. All sizes are in bytes.
struct RuntimeArena {
    std::string target;
    std::string version;       // The runtime and the kernel library that the figures hold for.
    std::int64_t head = 0;     // The plan: activations and kernel scratch.
    std::int64_t tail = 0;     // All that lasts between runs.
    std::int64_t scratch = 0;  // The sum of the kernels' requests.
    std::int64_t used = 0;     // What arena_used_bytes() returns.
    std::int64_t arena = 0;    // The least size at which AllocateTensors() succeeds.
    bool isExact = false;      // If it is false, MemoryPlan::warnings() says why.
};

struct PlannedTensor {
    std::string name;
    std::int64_t size = 0;
    std::int64_t first = 0;  // Both steps are inclusive.
    std::int64_t last = 0;
    std::size_t arena = 0;
    std::int64_t offset = 0;
    std::string source;  // For TFLite, "<subgraph>:<index>".
    std::string shares;  // The tensor whose bytes it lies in, if any.
};

struct PlannedArena {
    std::string pool;
    std::int64_t size = 0;
};

// A verified plan. Copies are cheap, and any number of threads may use one.
class MemoryPlan {
public:
    // These two accept every model, trace, table, document or plan that Stowage reads. Like write(), they throw
    // PlanError on failure.
    static MemoryPlan ofFile(const std::string& path, const PlanRequest& request = {});
    static MemoryPlan ofContent(std::string_view content, const PlanRequest& request = {});
    // Plans TFLite models that are loaded in this order into one arena. The request must have a target.
    static MemoryPlan ofSharedArena(const std::vector<std::string>& paths, const PlanRequest& request);

    std::int64_t total() const;
    std::int64_t peak() const;
    bool isOptimal() const;
    // Says whether the plan fits the capacity, and what was counted. The text is empty if there is no capacity.
    std::string verdict() const;
    // It is empty without a target, and for a model that the target cannot load; warnings() then has the cause.
    std::optional<RuntimeArena> runtimeArena() const;
    bool isValid() const;     // False only for a file's own offsets, if the verifier finds faults in them.
    bool isComplete() const;  // False if a tensor of unknown size is left out.

    // Each of these builds its list anew.
    std::vector<PlannedArena> arenas() const;
    std::vector<PlannedTensor> tensors() const;
    std::vector<std::string> order() const;  // The names of the operators, as they must run.

    // Lists assumptions, omissions, faults and a capacity that is not met. Show them to whoever relies on the plan.
    std::vector<std::string> warnings() const;

    std::string json() const;

    // The path's ending chooses the format: .json, .csv, .h, .tflite or .cc. The file is replaced whole or not at all.
    // Returns the warnings that this format adds to warnings().
    std::vector<std::string> write(const std::string& path) const;

private:
    friend class PlanBinding;
    struct Content;

    explicit MemoryPlan(std::shared_ptr<const Content> content);

    std::shared_ptr<const Content> m_content;
};

struct TensorAddress {
    bool isBound = false;  // If true, the tensor is in the caller's memory: `offset` is its address, `arena` is unused.
    std::size_t arena = 0;
    std::uint64_t offset = 0;
};

// Changes to the shapes. They are relative to the model as it was planned, and not to an earlier reinit().
struct NewShapes {
    std::map<std::string, std::int64_t> dims;
    std::map<std::string, std::int64_t> sizes;  // In bytes, by the name of the tensor.
};

// A plan in use: where each tensor is at run time. What is refused throws PlanError, and changes nothing.
class PlanBinding {
public:
    explicit PlanBinding(const MemoryPlan& plan);
    PlanBinding(PlanBinding&& other) noexcept;
    PlanBinding& operator=(PlanBinding&& other) noexcept;
    ~PlanBinding();

    TensorAddress locate(std::string_view tensor) const;

    // Points a tensor and its views at the caller's memory, until restore(). For a view, the memory is its base's.
    void bind(std::string_view tensor, std::uint64_t address, std::int64_t size);
    void restore();

    // Keeps the plan if no tensor outgrows the rounded size that it was planned with. Control flow is refused.
    void reinit(const NewShapes& shapes);

private:
    struct State;

    std::unique_ptr<State> m_state;
};

}  // namespace stowage
