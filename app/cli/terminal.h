#pragma once

#include "core/plan/planner.h"

#include <chrono>
#include <csignal>

namespace stowage {

// Shows on a terminal only, once the work has lasted long enough to wonder about, and is wiped at the end.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { wipe(); }

    void operator()(double share) { show(share, {}); }
    void operator()(const SearchProgress& progress);
    void wipe();

private:
    void show(double share, std::string_view detail);

    std::string m_activity;
    bool m_onTerminal;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::string m_shown;
};

// While one exists, the first Ctrl+C only raises a flag. A second ends the program as usual.
class InterruptCatcher {
public:
    InterruptCatcher();
    InterruptCatcher(const InterruptCatcher&) = delete;
    InterruptCatcher& operator=(const InterruptCatcher&) = delete;
    ~InterruptCatcher();

    static const std::atomic<bool>& flag();

private:
    struct sigaction m_previous{};
};

}  // namespace stowage
