#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The library's whole interface. It needs C++17, and a later release only ever adds to it.
namespace stowage {

// Bad input, a bad option or failed output. The message names the file, the place and the cause.
class PlanError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// As the command line's options of these names. What is left empty or 0 is the file's own, or else the default.
struct PlanRequest {
    std::string planner;
    std::int64_t alignment = 0;
    std::string reuse;
    std::string io;
    std::string pool;
    std::map<std::string, std::int64_t> dims;
    bool reorder = false;
    double timeLimit = 0;  // In seconds.
    unsigned threads = 0;
    std::uint64_t seed = 0;
};

struct PlannedTensor {
    std::string name;
    std::int64_t size = 0;
    std::int64_t first = 0;  // Both steps are inclusive.
    std::int64_t last = 0;
    std::size_t arena = 0;
    std::int64_t offset = 0;
};

struct PlannedArena {
    std::string pool;
    std::int64_t size = 0;
};

// A verified plan. Copies are cheap, and any number of threads may use one.
class MemoryPlan {
public:
    // Of any file that Stowage reads, or of such a file's content. These and write() throw PlanError.
    static MemoryPlan ofFile(const std::string& path, const PlanRequest& request = {});
    static MemoryPlan ofContent(std::string_view content, const PlanRequest& request = {});

    std::int64_t total() const;
    std::int64_t peak() const;
    bool isOptimal() const;
    std::vector<PlannedArena> arenas() const;
    std::vector<PlannedTensor> tensors() const;
    std::vector<std::string> order() const;  // The names of the operators, as they must run.

    // What was assumed or left out, and the faults of a recorded layout. Show them to whoever relies on the plan.
    const std::vector<std::string>& warnings() const;

    std::string json() const;

    // As .json, .csv, .h or .tflite, whole or not at all. Returns further warnings.
    std::vector<std::string> write(const std::string& path) const;

private:
    struct Content;

    explicit MemoryPlan(std::shared_ptr<const Content> content);

    std::shared_ptr<const Content> m_content;
};

}  // namespace stowage
