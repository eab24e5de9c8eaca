#pragma once

#include "core/io/trace/pickle_record.h"
#include "core/io/trace/recording.h"

// The parts of a memory snapshot other than the devices' segments and events.
namespace stowage::trace {

AllocatorSettings readAllocatorSettings(const Pickle& pickle, const Record& snapshot);

// Collects the names of the fields that the reader does not know, so that none is dropped without a warning.
class UnreadFields {
public:
    explicit UnreadFields(const Pickle& pickle) : m_pickle(pickle) {}

    // `known` lists the known names, each between two spaces. It must outlive this object.
    void check(const Record& record, std::string_view known);

    std::vector<std::string> names() const { return {m_names.begin(), m_names.end()}; }

private:
    const Pickle& m_pickle;
    std::string_view m_lastKnown;
    std::span<const Pickle::Value> m_lastItems;
    std::set<std::string_view> m_names;
};

// Returns whether the history was recorded without its 'alloc' events, rather than while nothing was allocated.
bool skipsAllocs(const Recording& recording);

}  // namespace stowage::trace
