#include "app/cli/terminal.h"

#include "core/base/platform.h"

#include <csignal>
#include <iostream>

namespace stowage {
namespace {

std::atomic<bool> interrupted;

void noteInterrupt(int /*signal*/) {
    interrupted = true;
    std::signal(SIGINT, SIG_DFL);
}

}  // namespace

ProgressLine::ProgressLine(std::string activity) : m_activity(std::move(activity)), m_onTerminal(isTerminal(stderr)) {}

void ProgressLine::operator()(const SearchProgress& progress) {
    if (!m_onTerminal) return;
    show(progress.fraction, fmt::format(": {}, {} above the bound. Ctrl+C keeps it", formatBytes(progress.total),
                                        formatPercent(progress.total - progress.bound, progress.bound)));
}

void ProgressLine::show(double fraction, std::string_view detail) {
    if (!m_onTerminal || std::chrono::steady_clock::now() - m_start < std::chrono::milliseconds(500)) return;
    const std::string text = fmt::format("{}… {}%{}", m_activity, static_cast<int>(100 * fraction), detail);
    if (text != m_shown) std::cerr << "\r\033[K" << text;
    m_shown = text;
}

void ProgressLine::wipe() {
    if (!m_shown.empty()) std::cerr << "\r\033[K";
    m_shown.clear();
}

InterruptCatcher::InterruptCatcher() {
    interrupted = false;
    m_previousHandler = std::signal(SIGINT, noteInterrupt);
}

InterruptCatcher::~InterruptCatcher() {
    std::signal(SIGINT, m_previousHandler);
}

const std::atomic<bool>& InterruptCatcher::flag() {
    return interrupted;
}

}  // namespace stowage
