#include "core/alloc/allocator_table.h"

#include "core/alloc/buddy/lifetimes.h"
#include "core/alloc/buddy/run.h"

namespace stowage {
namespace {

template <class Run>
std::shared_ptr<const ScriptRun> makeRun(Script script, const std::stop_token& stop) {
    return std::make_shared<const Run>(std::move(script), stop);
}

constexpr std::array allocatorTypes{
    AllocatorType{.title = "Buddy", .planner = "buddy", .run = makeRun<BuddyRun>, .configFor = smallestBuddyConfigFor},
};
static_assert(allocatorTypes.size() == std::variant_size_v<AllocatorConfig>);

}  // namespace

const AllocatorType& allocatorTypeOf(const AllocatorConfig& config) {
    return allocatorTypes[config.index()];
}

}  // namespace stowage
