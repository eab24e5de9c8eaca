// Sentences that explain the events of a buddy run, with its actual addresses and sizes.
#include "core/alloc/buddy/run.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace stowage {
namespace {

class MomentDescriber {
public:
    MomentDescriber(const BuddyRun& run, const HeapState& state)
        : m_run(run),
          m_config(run.config()),
          m_state(state),
          m_moment(run.moments()[state.position - 1]),
          m_outcome(run.outcomes()[m_moment.request]),
          m_name(printable(run.script().requests[m_moment.request].name)),
          m_size(run.script().requests[m_outcome.allocation].size.value_or(0)) {}

    StepDescription describeStep() const {
        switch (m_moment.kind) {
        case Moment::Kind::Split: return {split()};
        case Moment::Kind::Take: return {take()};
        case Moment::Kind::Release: return {release()};
        case Moment::Kind::Merge: return merge();
        default: return noMerge();
        }
    }

private:
    std::string size(Units units) const { return formatBytesLosslessly(m_config.bytes(units)); }
    std::string block() const { return fmt::format("{} block at {}", size(m_moment.length), m_moment.address); }
    bool isFirst() const { return m_state.position == m_run.startOf(m_moment.request) + 1; }
    Units wanted() const { return m_config.unitsFor(m_size); }
    Units stillWanted() const { return *m_outcome.address + wanted() - m_moment.address; }

    std::string need() const {
        const std::string asked = formatBytesLosslessly(m_size);
        if (m_config.bytes(wanted()) == m_size) return fmt::format("{} needs {}.", m_name, asked);
        return fmt::format("{} needs {}, which rounds up to {}.", m_name, asked, size(wanted()));
    }

    std::string split() const {
        const std::string halves = fmt::format("splits into two of {}, at {} and {}", size(m_moment.length / 2),
                                               m_moment.address, m_moment.address + m_moment.length / 2);
        if (isFirst())
            return fmt::format("{} The smallest free block that holds it is the {}, which {}.", need(), block(),
                               halves);
        return fmt::format("The {} is more than the {} that {} still needs, so it {}.", block(), size(stillWanted()),
                           m_name, halves);
    }

    std::string take() const {
        if (stillWanted() > m_moment.length)
            return fmt::format("{} takes the {}, and still needs {} from its buddy.", m_name, block(),
                               size(stillWanted() - m_moment.length));
        std::string text =
            isFirst() ? fmt::format("{} The free {} is just that size, so {} takes it.", need(), block(), m_name)
                      : fmt::format("{} takes the {}.", m_name, block());
        if (const Units tail = m_config.segmentFor(m_size) - wanted(); tail > 0)
            text += fmt::format(" Trimming leaves the other {} of the {} free.", size(tail), size(wanted() + tail));
        if (const Bytes waste = m_config.bytes(wanted()) - m_size; waste > 0)
            text += fmt::format(" That wastes {} inside it.", formatBytesLosslessly(waste));
        return text;
    }

    std::string release() const {
        if (m_moment.length == wanted()) return fmt::format("{} gives back its {}.", m_name, block());
        return fmt::format("{} gives back the {}, one piece of its {}.", m_name, block(), size(wanted()));
    }

    StepDescription aboutBuddy(Units address, Units length, const std::string& ending) const {
        return {
            fmt::format("The block at {0} has its buddy at {0} XOR {1} = {2}. {3}", address, length, address ^ length,
                        ending),
            fmt::format("{1:0{0}b} XOR {2:0{0}b} = {3:0{0}b}", m_config.levels - 1, address, length, address ^ length)};
    }

    StepDescription merge() const {
        const Moment& half = m_run.moments()[m_state.position - 2];
        return aboutBuddy(half.address, half.length,
                          fmt::format("That block is free and the same size, so the two become one {} block.",
                                      size(m_moment.length)));
    }

    StepDescription noMerge() const {
        const Units buddy = m_moment.address ^ m_moment.length;
        auto user = std::ranges::lower_bound(m_state.blocks, buddy, {}, &HeapBlock::address);
        const bool whole = user->length == m_moment.length;
        while (!user->owner) ++user;  // There is an owner, or the buddy would have merged.
        const std::string name = printable(m_run.script().requests[*user->owner].name);
        return aboutBuddy(m_moment.address, m_moment.length,
                          whole
                              ? fmt::format("{} is using that block, so merging stops.", name)
                              : fmt::format("That block is split and {} is using part of it, so merging stops.", name));
    }

    const BuddyRun& m_run;
    const BuddyConfig& m_config;
    const HeapState& m_state;
    const Moment& m_moment;
    const ScriptRun::Outcome& m_outcome;
    std::string m_name;
    Bytes m_size;
};

}  // namespace

StepDescription BuddyRun::describeStep(const HeapState& state) const {
    const Moment* moment = momentBefore(state.position);
    if (!moment)
        return {fmt::format("The space starts as one free block of {}. Addresses count units of {}.",
                            formatBytes(state.usage.reserved), formatBytes(unit()))};
    if (!moment->changesSpace() && moment->kind != Moment::Kind::NoMerge) return {describeCommonStep(state)};
    return MomentDescriber(*this, state).describeStep();
}

std::string BuddyRun::summarise(const Moment& moment) const {
    const auto& [kind, request, address, length, part, segment] = moment;
    switch (kind) {
    case Moment::Kind::Split: return fmt::format("split {0} → {1} + {1}", length, length / 2);
    case Moment::Kind::Take: return fmt::format("take {} at {}", length, address);
    case Moment::Kind::Release: return fmt::format("release {} at {}", length, address);
    case Moment::Kind::Merge: return fmt::format("merge into {} at {}", length, address);
    case Moment::Kind::NoMerge: return fmt::format("buddy at {} is not free", address ^ length);
    case Moment::Kind::Full: return "full";
    case Moment::Kind::Mistake: return mistakes().at(request);
    default: return "nothing to do";
    }
}

std::string BuddyRun::whyFull(const HeapState& state, const ScriptRequest& request) const {
    const auto [space, free, largest, wasted] = state.usage;
    const Bytes size = *request.size;
    const std::string asked = formatBytesLosslessly(size);
    if (size > space) return fmt::format("{} is more than the whole space, {}", asked, formatBytesLosslessly(space));
    if (size > free) return fmt::format("it needs {}, and only {} is free", asked, formatBytesLosslessly(free));
    return fmt::format("{} is free, but {} needs one free block of {} and the largest is {}; only buddies can merge",
                       formatBytesLosslessly(free), asked, formatBytesLosslessly(sizeOf(config().segmentFor(size))),
                       formatBytesLosslessly(largest));
}

}  // namespace stowage
