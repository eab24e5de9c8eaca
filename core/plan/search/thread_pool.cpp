#include "core/plan/search/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace stowage::search {

void parallelFor(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) task(index);
    };
    std::vector<std::future<void>> others;
    for (std::size_t other = 1; other < std::min<std::size_t>(threads, count); ++other)
        others.push_back(std::async(std::launch::async, work));
    work();
    for (auto& other : others) other.get();
}

}  // namespace stowage::search
