#pragma once

#include "app/arguments.h"
#include "core/explain/advice.h"

#include <iosfwd>

namespace stowage {

// Writes why the step needs its memory, which comes before the advice.
void writeExplanationReport(const Solution& solution, const CliArguments& arguments, std::ostream& out);

// Writes and flushes each part of the advice as soon as it is finished.
class AdviceReport {
public:
    explicit AdviceReport(std::ostream& out) : m_out(out) {}

    void update(const Advice& advice);

private:
    std::ostream& m_out;
    Advice::Part m_unwritten = Advice::Part::Fixes;
};

void writeExplanationJson(const Solution& solution, const Advice& advice, const CliArguments& arguments,
                          std::ostream& out);

}  // namespace stowage
