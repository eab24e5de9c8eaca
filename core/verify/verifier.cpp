#include "core/verify/verifier.h"

#include <map>
#include <queue>

namespace stowage {
namespace {

// The bytes [low, high) of an arena that a tensor holds, for itself and for those that lie in it.
struct Allocation {
    ArenaId arena{};
    ItemId item{};
    Lifetime life;
    Bytes low = 0;
    Bytes high = 0;
};

Bytes roundedSize(const Problem& problem, const Item& item) {
    const Bytes alignment = problem.document.options.alignmentInForce();
    return item.size + (alignment - item.size % alignment) % alignment;
}

// Holds the live allocations that overlap others. A segment tree finds, among those that start below an address, the
// one that ends highest. Only a faulty plan ever needs this.
class OverlapIndex {
public:
    explicit OverlapIndex(std::span<const Allocation> allocations)
        : m_allocations(allocations), m_ranks(allocations.size()), m_tree(2 * allocations.size()) {
        for (std::size_t i = 0; i < allocations.size(); ++i) m_byLow.emplace_back(allocations[i].low, i);
        std::ranges::sort(m_byLow);
        for (std::size_t rank = 0; rank < allocations.size(); ++rank) m_ranks[m_byLow[rank].second] = rank;
    }

    void setLive(std::size_t allocation, bool live) {
        std::size_t node = m_allocations.size() + m_ranks[allocation];
        m_tree[node] = {live ? m_allocations[allocation].high : 0, allocation};
        for (node /= 2; node > 0; node /= 2) m_tree[node] = std::max(m_tree[2 * node], m_tree[2 * node + 1]);
    }

    std::optional<std::size_t> overlapping(const Allocation& allocation) const {
        const auto below = std::ranges::lower_bound(m_byLow, Entry{allocation.high, 0}) - m_byLow.begin();
        Entry highest{};
        for (std::size_t begin = m_allocations.size(), end = begin + below; begin < end; begin /= 2, end /= 2) {
            if (begin % 2 == 1) highest = std::max(highest, m_tree[begin++]);
            if (end % 2 == 1) highest = std::max(highest, m_tree[--end]);
        }
        return highest.first > allocation.low ? std::optional(highest.second) : std::nullopt;
    }

private:
    using Entry = std::pair<Bytes, std::size_t>;  // An address, and the index of its allocation.

    std::span<const Allocation> m_allocations;
    std::vector<Entry> m_byLow;
    std::vector<std::size_t> m_ranks;
    std::vector<Entry> m_tree;
};

// Sweeps through the allocations of one arena, which are sorted by first step.
void findOverlaps(std::span<const Allocation> allocations, std::vector<Fault>& faults) {
    // These are the live allocations that overlap nothing so far, by their high end.
    std::map<Bytes, std::size_t> disjoint;
    std::vector entries(allocations.size(), disjoint.end());
    std::optional<OverlapIndex> overlapIndex;
    std::priority_queue<std::pair<Step, std::size_t>, std::vector<std::pair<Step, std::size_t>>, std::greater<>>
        endings;
    for (std::size_t next = 0; next < allocations.size(); ++next) {
        const Allocation& allocation = allocations[next];
        for (; !endings.empty() && endings.top().first < allocation.life.first; endings.pop()) {
            const std::size_t ended = endings.top().second;
            if (entries[ended] != disjoint.end()) {
                disjoint.erase(entries[ended]);
            } else {
                overlapIndex->setLive(ended, false);
            }
        }
        endings.emplace(allocation.life.last, next);

        const std::size_t faultsBefore = faults.size();
        const auto report = [&](std::size_t other) {
            faults.push_back({Fault::Kind::Overlap, allocation.item, allocations[other].item, allocation.life.first});
        };
        if (const auto other = overlapIndex ? overlapIndex->overlapping(allocation) : std::nullopt) report(*other);
        auto entry = disjoint.upper_bound(allocation.low);
        for (; entry != disjoint.end() && allocations[entry->second].low < allocation.high;
             entry = disjoint.erase(entry)) {
            report(entry->second);
            entries[entry->second] = disjoint.end();
            if (!overlapIndex) overlapIndex.emplace(allocations);
            overlapIndex->setLive(entry->second, true);
        }
        if (faults.size() == faultsBefore) {
            entries[next] = disjoint.emplace_hint(entry, allocation.high, next);
        } else {
            overlapIndex->setLive(next, true);
        }
    }
}

std::optional<Fault::Kind> checkAlone(const Problem& problem, const Plan& plan, ItemId id) {
    const Item& item = problem.items[id];
    const Tensor* tensor = tensorOf(problem, id);
    const auto [arena, offset] = plan.placementOf(item);
    if (indexOf(arena) >= plan.arenas.size() || offset < 0) return Fault::Kind::OutsideArena;
    if (item.size == 0) return std::nullopt;
    if (tensor && tensor->pin && *tensor->pin != offset) return Fault::Kind::OffPin;
    if (tensor && offset % tensor->alignment != 0) return Fault::Kind::Misaligned;
    if (const auto owner = sharedWith(problem, id)) {
        const bool inside = item.offsetInBlock >= 0 && item.offsetInBlock + item.size <= problem.items[*owner].size;
        return inside ? std::nullopt : std::optional(Fault::Kind::OutsideOwner);
    }
    if (offset % problem.document.options.alignmentInForce() != 0) return Fault::Kind::Misaligned;
    if (offset > plan.arenas[arena].size - roundedSize(problem, item)) return Fault::Kind::OutsideArena;
    if (tensor && tensor->pool != plan.arenas[arena].pool) return Fault::Kind::WrongPool;
    return std::nullopt;
}

std::vector<Allocation> allocationsOf(const Problem& problem, const Plan& plan) {
    IdVector<ItemId, Allocation> allocations;
    allocations.reserve(problem.items.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto [arena, offset] = plan.placementOf(item);
        allocations.append({arena, id, item.life, offset, offset + roundedSize(problem, item)});
    }
    for (const ItemId id : problem.items.ids()) {
        if (const auto owner = sharedWith(problem, id)) {
            allocations[*owner].life = allocations[*owner].life.joined(allocations[id].life);
            allocations[id].high = allocations[id].low;
        }
    }
    std::erase_if(allocations,
                  [](const Allocation& allocation) { return allocation.low == allocation.high || allocation.low < 0; });
    const auto precedes = [](const Allocation& a, const Allocation& b) {
        return std::tie(a.arena, a.life.first, a.item) < std::tie(b.arena, b.life.first, b.item);
    };
    if (!std::ranges::is_sorted(allocations, precedes)) std::ranges::sort(allocations, precedes);
    return allocations;
}

}  // namespace

std::vector<Fault> verify(const Problem& problem, const Plan& plan) {
    std::vector<Fault> faults;
    for (const ItemId id : problem.items.ids()) {
        if (const auto kind = checkAlone(problem, plan, id)) faults.push_back({.kind = *kind, .item = id});
    }
    const std::vector<Allocation> allocations = allocationsOf(problem, plan);
    for (auto begin = allocations.begin(); begin != allocations.end();) {
        const auto end = std::ranges::upper_bound(begin, allocations.end(), begin->arena, {}, &Allocation::arena);
        findOverlaps({begin, end}, faults);
        begin = end;
    }
    return faults;
}

std::string describe(const Fault& fault, const Problem& problem, const Plan& plan) {
    const auto located = [&](ItemId id) {
        const Item& item = problem.items[id];
        return fmt::format("{} ({} at {})", inQuotes(nameOf(problem, id)), formatExactBytes(roundedSize(problem, item)),
                           groupDigits(plan.placementOf(item).offset));
    };
    std::string subject = located(fault.item);
    switch (fault.kind) {
    case Fault::Kind::Overlap:
        return fmt::format("{} overlaps {} at step {}", subject, located(*fault.other), fault.step);
    case Fault::Kind::Misaligned:
        return fmt::format("{} is not aligned to {}", subject,
                           problem.blocks[problem.items[fault.item].block].alignment);
    case Fault::Kind::OffPin: return subject + " is not where it is pinned";
    case Fault::Kind::OutsideArena: return subject + " lies outside its arena";
    case Fault::Kind::OutsideOwner: return subject + " lies outside the tensor whose bytes it shares";
    case Fault::Kind::WrongPool: return subject + " lies in another pool's arena";
    }
    return subject;
}

}  // namespace stowage
