#pragma once

#include "core/plan/planner.h"

#include <atomic>
#include <chrono>

namespace stowage {

// A line of progress on standard error. It appears only on a terminal, after half a second, and is erased at the end.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { wipe(); }

    void operator()(double fraction) { show(fraction, {}); }
    void operator()(const SearchProgress& progress);
    void wipe();

private:
    void show(double fraction, std::string_view detail);

    std::string m_activity;
    bool m_onTerminal;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::string m_shown;
};

// While an InterruptCatcher exists, the first Ctrl+C only raises a flag. A second ends the program as usual.
class InterruptCatcher {
public:
    InterruptCatcher();
    InterruptCatcher(const InterruptCatcher&) = delete;
    InterruptCatcher& operator=(const InterruptCatcher&) = delete;
    ~InterruptCatcher();

    static const std::atomic<bool>& flag();

private:
    void (*m_previousHandler)(int) = nullptr;
};

}  // namespace stowage
