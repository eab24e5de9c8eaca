#include "ui/allocator/allocator_view.h"
#include "ui/allocator/buddy/buddy_view.h"

namespace stowage::ui {

AllocatorViews makeAllocatorViews(const Appearance& appearance) {
    return std::to_array<AllocatorView*>({new BuddyView(appearance)});
}

}  // namespace stowage::ui
