#pragma once

#include <functional>

namespace stowage::search {

// Runs task(0) to task(count - 1) on up to `threads` threads, this one included, starting them in order.
void runTasks(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& task);

}  // namespace stowage::search
