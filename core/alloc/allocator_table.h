#pragma once

#include "core/alloc/buddy/space.h"
#include "core/base/keywords.h"

#include <memory>
#include <stop_token>

namespace stowage {

class ScriptRun;
struct AllocatorConfig;
struct RecordedHeap;
struct Script;

enum class AllocatorSetting : std::uint8_t { Capacity, Holes, Conf, AllowGrowth, Buddy };

struct AllocatorType {
    std::string_view id;
    std::string_view title;
    std::string_view summary;
    std::span<const AllocatorSetting> settings;  // The allocator ignores all others.
    Bytes alignment = maxBytes;                  // Its addresses are aligned as the sizes are, but only up to this.
    Bytes leastUsefulCapacity = 0;
    Status (*validate)(const AllocatorConfig&) = nullptr;
    // These two need a valid configuration. If a stop is requested, the run covers only part of the script.
    std::unique_ptr<Allocator> (*make)(const AllocatorConfig&, MomentLog*) = nullptr;
    std::shared_ptr<const ScriptRun> (*run)(Script, const std::stop_token&) = nullptr;

    bool takes(AllocatorSetting setting) const { return std::ranges::count(settings, setting) > 0; }
};

// Each allocator's own file defines its row.
extern const AllocatorType firstFitType, nextFitType, bestFitType, worstFitType;
extern const AllocatorType buddyType, tlsfType, bfcType, pytorchType;

// Every allocator, in the order in which users see them.
std::span<const AllocatorType* const> allocatorTypes();
Result<const AllocatorType*> findAllocator(std::string_view id);

// Says which allocator is meant and how it is set up. It keeps its settings when another allocator is chosen.
struct AllocatorConfig {
    const AllocatorType* type = &buddyType;
    std::optional<Bytes> capacity;
    std::vector<Bytes> holes;  // Each is a segment. They take the place of the capacity.
    std::string conf;          // This is spelled like PYTORCH_CUDA_ALLOC_CONF.
    bool allowGrowth = false;
    BuddyConfig buddy;
    std::shared_ptr<const RecordedHeap> recorded;  // Only the requests of a trace have this. It is never saved.

    bool operator==(const AllocatorConfig&) const = default;
};

Status validate(const AllocatorConfig& config);

// Returns all the memory that the allocator may use, or nothing if there is no limit.
std::optional<Bytes> capacityOf(const AllocatorConfig& config);

// Returns whether two configurations agree in all that their allocator takes notice of.
bool servesAlike(const AllocatorConfig& one, const AllocatorConfig& other);

// Returns a valid configuration of another allocator, with as nearly the same memory as that one can manage.
AllocatorConfig switchedTo(const AllocatorType& type, AllocatorConfig config);

// Returns "Best fit", or "PyTorch with expandable_segments:True".
std::string titleOf(const AllocatorConfig& config);

// Returns the bytes that a bare number in a typed request stands for: the buddy's unit, or that of the holes.
Bytes typedUnitOf(const AllocatorConfig& config);

// Reads "100, 500, 200 KiB". A size that has no unit takes that of the next size that has one.
Result<std::vector<Bytes>> parseHoles(std::string_view text);
std::string formatHoles(const AllocatorConfig& config);

}  // namespace stowage
