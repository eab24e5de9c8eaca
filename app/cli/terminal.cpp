#include "app/cli/terminal.h"

#include <unistd.h>

#include <iostream>

namespace stowage {
namespace {

std::atomic<bool> interrupted;

}  // namespace

ProgressLine::ProgressLine(std::string activity)
    : m_activity(std::move(activity)), m_onTerminal(::isatty(STDERR_FILENO) != 0) {}

void ProgressLine::operator()(const SearchProgress& progress) {
    if (!m_onTerminal) return;
    show(progress.fraction, fmt::format(": {}, {} above the bound. Ctrl+C keeps it", formatBytes(progress.total),
                                        formatPercent(progress.total - progress.bound, progress.bound)));
}

void ProgressLine::show(double share, std::string_view detail) {
    if (!m_onTerminal || std::chrono::steady_clock::now() - m_start < std::chrono::milliseconds(500)) return;
    const std::string text = fmt::format("{}… {}%{}", m_activity, static_cast<int>(100 * share), detail);
    if (std::exchange(m_shown, text) != text) std::cerr << "\r\033[K" << text;
}

void ProgressLine::wipe() {
    if (!std::exchange(m_shown, {}).empty()) std::cerr << "\r\033[K";
}

InterruptCatcher::InterruptCatcher() {
    interrupted = false;
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, &m_previous);
}

InterruptCatcher::~InterruptCatcher() {
    ::sigaction(SIGINT, &m_previous, nullptr);
}

const std::atomic<bool>& InterruptCatcher::flag() {
    return interrupted;
}

}  // namespace stowage
