#include "core/io/trace/address_space.h"

#include <ranges>

namespace stowage::trace {
namespace {

std::uint64_t endOf(const Reservation& reservation) {
    return reservation.address + static_cast<std::uint64_t>(reservation.size);
}

Reservation partOf(Reservation whole, std::uint64_t begin, std::uint64_t end) {
    whole.address = begin;
    whole.size = static_cast<Bytes>(end - begin);
    return whole;
}

// Takes events in reverse order, so it learns when a reservation ends before it learns when it began.
class ReservationFinder {
public:
    void markEnd(const Event& event, Step last) {
        if (close(event, last + 1) > 0) m_missingAction = "segment_alloc";
        if (event.size == 0) return;
        m_open[event.address] = {.address = event.address,
                                 .size = event.size,
                                 .life = {0, last},
                                 .expandable = event.expandable,
                                 .owner = event.ownerOrUnknown(),
                                 .stack = event.kind == Event::Kind::Release ? std::nullopt : event.stack};
    }

    void markStart(const Event& event, Step first) {
        if (close(event, first) < event.size) m_missingAction = "segment_free";
    }

    Reservations finish() {
        if (!m_missingAction.empty()) return {.missingAction = m_missingAction};
        for (const auto& entry : m_open) m_complete.push_back(entry.second);
        std::ranges::sort(m_complete, {},
                          [](const Reservation& each) { return std::pair(each.address, each.life.first); });
        return {.list = std::move(m_complete)};
    }

private:
    // The parts of open reservations that lie in the event's bytes began at step `first`. Returns their total size.
    Bytes close(const Event& event, Step first) {
        const std::uint64_t end = event.address + static_cast<std::uint64_t>(event.size);
        auto entry = m_open.upper_bound(event.address);
        if (entry != m_open.begin() && endOf(std::prev(entry)->second) > event.address) --entry;
        Bytes closed = 0;
        while (entry != m_open.end() && entry->first < end && event.size > 0) {
            const Reservation held = entry->second;
            entry = m_open.erase(entry);
            if (held.address < event.address) m_open[held.address] = partOf(held, held.address, event.address);
            if (endOf(held) > end) m_open[end] = partOf(held, end, endOf(held));
            Reservation part = partOf(held, std::max(held.address, event.address), std::min(endOf(held), end));
            part.life.first = first;
            if (event.stack) part.stack = event.stack;
            closed += part.size;
            m_complete.push_back(part);
        }
        return closed;
    }

    std::map<std::uint64_t, Reservation> m_open;
    std::vector<Reservation> m_complete;
    std::string_view m_missingAction;
};

}  // namespace

Reservations reservationsOf(const RecordedDevice& device, std::span<const Event> events, std::span<const Step> steps,
                            Step lastStep) {
    ReservationFinder finder;
    for (const Event& segment : device.finalSegments) finder.markEnd(segment, lastStep);
    for (const Step step : std::views::reverse(steps)) {
        const Event& event = events[step - 1];
        if (event.kind == Event::Kind::Reserve) finder.markStart(event, step);
        if (event.kind == Event::Kind::Release) finder.markEnd(event, step - 1);
    }
    return finder.finish();
}

void AddressSpace::add(std::uint64_t address, Bytes size) {
    const auto granule = static_cast<std::uint64_t>(m_granule);
    const std::uint64_t end = address + static_cast<std::uint64_t>(size) + granule - 1;
    std::uint64_t& furthest = m_ends[address - address % granule];
    furthest = std::max(furthest, end - end % granule);
}

const std::vector<AddressRun>& AddressSpace::compact() {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> used(m_ends.begin(), m_ends.end());
    std::ranges::sort(used);
    std::uint64_t total = 0;
    std::uint64_t reached = 0;
    for (const auto& [begin, end] : used) {
        if (m_runs.empty() || begin > reached) {
            m_runs.push_back({static_cast<Bytes>(total), begin});
            reached = begin;
        }
        total += std::max(end, reached) - reached;
        reached = std::max(end, reached);
        if (total >= maxBytes) reject("the sizes add up to the limit of 2^62 bytes");
    }
    return m_runs;
}

Bytes AddressSpace::offsetOf(std::uint64_t address) const {
    const AddressRun& run = std::ranges::upper_bound(m_runs, address, {}, &AddressRun::address)[-1];
    return run.offset + static_cast<Bytes>(address - run.address);
}

}  // namespace stowage::trace
