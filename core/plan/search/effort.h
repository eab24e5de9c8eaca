#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

// The searches behind the `auto` planner.
namespace stowage::search {

// Counted, never timed, so that a search goes the same way on every machine. A unit is a nanosecond or two.
using Work = std::int64_t;

class Meter {
public:
    // `interrupted` is asked now and then; once it says yes, the search must wind up, and is no longer repeatable.
    explicit Meter(Work allowance, std::function<bool()> interrupted = {})
        : m_allowance(allowance), m_interrupted(std::move(interrupted)) {}

    void spend(Work work) { m_spent += work; }
    Work spent() const { return m_spent; }

    // A search finishes the attempt in hand when its allowance runs out, but not when it is interrupted.
    bool allowsMore() { return m_spent < m_allowance && !isInterrupted(); }

    bool isInterrupted() {
        constexpr Work betweenQuestions = 100'000;
        if (!m_over && m_interrupted && m_spent >= m_nextQuestion) {
            m_nextQuestion = m_spent + betweenQuestions;
            m_over = m_interrupted();
        }
        return m_over;
    }

private:
    Work m_allowance;
    std::function<bool()> m_interrupted;
    Work m_spent = 0;
    Work m_nextQuestion = 0;
    bool m_over = false;
};

// SplitMix64. Unlike the standard library's distributions, it gives the same numbers everywhere.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_state(seed) {}

    std::uint64_t next() {
        std::uint64_t value = m_state += 0x9e3779b97f4a7c15;
        value = (value ^ value >> 30U) * 0xbf58476d1ce4e5b9;
        value = (value ^ value >> 27U) * 0x94d049bb133111eb;
        return value ^ value >> 31U;
    }

    std::size_t below(std::size_t limit) { return next() % limit; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

    // In [0, 1).
    double share() { return std::ldexp(static_cast<double>(next() >> 11U), -53); }

    std::int64_t partOf(std::int64_t whole) { return static_cast<std::int64_t>(share() * static_cast<double>(whole)); }

    // Every order of magnitude is as likely as any other.
    double scale(double least, double most) { return least * std::pow(most / least, share()); }

    // Roughly normal, with a deviation of 1.
    double noise() {
        const double first = share();
        const double second = share();
        return 2 * (first + second + share() - 1.5);
    }

private:
    std::uint64_t m_state;
};

}  // namespace stowage::search
