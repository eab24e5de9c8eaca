#include "core/verify/verifier.h"

#include <map>
#include <queue>

namespace stowage {
namespace {

// The bytes [low, high) of an arena that a tensor holds, for itself and for those that lie in it.
struct Claim {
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

// Live claims that may overlap one another. Of those that start below an address, a tree of maxima
// gives the one that ends highest. Only a faulty plan ever needs it.
class Suspects {
public:
    explicit Suspects(std::span<const Claim> claims)
        : m_claims(claims), m_ranks(claims.size()), m_tree(2 * claims.size()) {
        for (std::size_t i = 0; i < claims.size(); ++i) m_byLow.emplace_back(claims[i].low, i);
        std::ranges::sort(m_byLow);
        for (std::size_t rank = 0; rank < claims.size(); ++rank) m_ranks[m_byLow[rank].second] = rank;
    }

    void setLive(std::size_t claim, bool live) {
        std::size_t node = m_claims.size() + m_ranks[claim];
        m_tree[node] = {live ? m_claims[claim].high : 0, claim};
        for (node /= 2; node > 0; node /= 2) m_tree[node] = std::max(m_tree[2 * node], m_tree[2 * node + 1]);
    }

    std::optional<std::size_t> overlapping(const Claim& claim) const {
        const auto below = std::ranges::lower_bound(m_byLow, Entry{claim.high, 0}) - m_byLow.begin();
        Entry highest{};
        for (std::size_t begin = m_claims.size(), end = begin + below; begin < end; begin /= 2, end /= 2) {
            if (begin % 2 == 1) highest = std::max(highest, m_tree[begin++]);
            if (end % 2 == 1) highest = std::max(highest, m_tree[--end]);
        }
        return highest.first > claim.low ? std::optional(highest.second) : std::nullopt;
    }

private:
    using Entry = std::pair<Bytes, std::size_t>;  // An address, and whose it is.

    std::span<const Claim> m_claims;
    std::vector<Entry> m_byLow;
    std::vector<std::size_t> m_ranks;
    std::vector<Entry> m_tree;
};

// Sweeps through the claims of one arena, which are sorted by first step.
void findOverlaps(std::span<const Claim> claims, std::vector<Fault>& faults) {
    std::map<Bytes, std::size_t> sound;  // Live claims that overlap nothing so far, by their high end.
    std::optional<Suspects> suspects;
    std::priority_queue<std::pair<Step, std::size_t>, std::vector<std::pair<Step, std::size_t>>, std::greater<>>
        endings;
    for (std::size_t next = 0; next < claims.size(); ++next) {
        const Claim& claim = claims[next];
        for (; !endings.empty() && endings.top().first < claim.life.first; endings.pop()) {
            const std::size_t ended = endings.top().second;
            if (const auto entry = sound.find(claims[ended].high); entry != sound.end() && entry->second == ended) {
                sound.erase(entry);
            } else {
                suspects->setLive(ended, false);
            }
        }
        endings.emplace(claim.life.last, next);

        const std::size_t faultsBefore = faults.size();
        const auto report = [&](std::size_t other) {
            faults.push_back({Fault::Kind::Overlap, claim.item, claims[other].item, claim.life.first});
        };
        if (const auto other = suspects ? suspects->overlapping(claim) : std::nullopt) report(*other);
        auto entry = sound.upper_bound(claim.low);
        for (; entry != sound.end() && claims[entry->second].low < claim.high; entry = sound.erase(entry)) {
            report(entry->second);
            if (!suspects) suspects.emplace(claims);
            suspects->setLive(entry->second, true);
        }
        if (faults.size() == faultsBefore) {
            sound.emplace_hint(entry, claim.high, next);
        } else {
            suspects->setLive(next, true);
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

std::vector<Claim> claimsOf(const Problem& problem, const Plan& plan) {
    IdVector<ItemId, Claim> claims;
    claims.reserve(problem.items.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto [arena, offset] = plan.placementOf(item);
        claims.append({arena, id, item.life, offset, offset + roundedSize(problem, item)});
    }
    for (const ItemId id : problem.items.ids()) {
        if (const auto owner = sharedWith(problem, id)) {
            claims[*owner].life = claims[*owner].life.joined(claims[id].life);
            claims[id].high = claims[id].low;
        }
    }
    std::erase_if(claims, [](const Claim& claim) { return claim.low == claim.high || claim.low < 0; });
    std::ranges::sort(claims, {},
                      [](const Claim& claim) { return std::tuple(claim.arena, claim.life.first, claim.item); });
    return claims;
}

}  // namespace

std::vector<Fault> verify(const Problem& problem, const Plan& plan) {
    std::vector<Fault> faults;
    for (const ItemId id : problem.items.ids()) {
        if (const auto kind = checkAlone(problem, plan, id)) faults.push_back({.kind = *kind, .item = id});
    }
    const std::vector<Claim> claims = claimsOf(problem, plan);
    for (auto begin = claims.begin(); begin != claims.end();) {
        const auto end = std::ranges::upper_bound(begin, claims.end(), begin->arena, {}, &Claim::arena);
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
