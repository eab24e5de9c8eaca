#pragma once

#include <functional>

namespace stowage::search {

// Runs task(0) to task(count - 1) on up to `threads` threads, the caller's included, and waits for them all. The tasks
// start in the order of their indices.
void parallelFor(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& task);

}  // namespace stowage::search
