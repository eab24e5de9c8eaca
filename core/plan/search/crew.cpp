#include "core/plan/search/crew.h"

#include <atomic>
#include <future>
#include <vector>

namespace stowage::search {

void runTasks(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) task(index);
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t helper = 1; helper < std::min<std::size_t>(threads, count); ++helper)
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (auto& helper : helpers) helper.get();
}

}  // namespace stowage::search
