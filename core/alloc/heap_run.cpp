#include "core/alloc/heap_run.h"

namespace stowage {

std::string formatBytesBeside(Bytes bytes, Bytes other) {
    const std::string rounded = formatBytes(bytes);
    return bytes != other && rounded == formatBytes(other) ? formatBytesLosslessly(bytes) : rounded;
}

std::string HeapRun::summarise(const Moment& moment) const {
    const std::string size = formatBytes(sizeOf(moment.length));
    const std::string place = segmentCount() > 1 ? fmt::format("in segment {}", moment.segment)
                                                 : "at " + formatBytes(offsetOf(moment.address));
    switch (moment.kind) {
    case Moment::Kind::Found: return fmt::format("find {} {}", size, place);
    case Moment::Kind::Miss: return "find no free block";
    case Moment::Kind::Denied: return "no room for " + formatBytes(moment.part);
    case Moment::Kind::Split: return "split off " + formatBytes(sizeOf(moment.length - moment.part));
    case Moment::Kind::Take: return "take " + size;
    case Moment::Kind::Release: return "release " + size;
    case Moment::Kind::Merge: return "merge into " + size;
    case Moment::Kind::Grow: return "reserve " + size;
    case Moment::Kind::Shrink: return "give back " + size;
    case Moment::Kind::Full: return "fails";
    case Moment::Kind::Mistake: return mistakes().at(moment.request);
    default: return "nothing to do";
    }
}

StepDescription HeapRun::describeStep(const HeapState& state) const {
    const Moment* moment = momentBefore(state.position);
    if (!moment) return {describeStart(state)};
    const auto parts = [&] {
        return fmt::format("{} and {}", formatBytes(sizeOf(moment->part)),
                           formatBytes(sizeOf(moment->length - moment->part)));
    };
    switch (moment->kind) {
    case Moment::Kind::Split: return {fmt::format("The free {} splits into {}.", describeBlock(*moment), parts())};
    case Moment::Kind::Merge:
        return {fmt::format("The free neighbours of {} merge into one {}.", parts(), describeBlock(*moment))};
    case Moment::Kind::Take: return {describeTake(*moment)};
    case Moment::Kind::Release: return {describeRelease(*moment)};
    case Moment::Kind::Full:
    case Moment::Kind::Idle:
    case Moment::Kind::Mistake: return {describeCommonStep(state)};
    default: return describeDecision(state, *moment);
    }
}

std::string HeapRun::nameOf(const Moment& moment) const {
    return printable(requestOf(moment).name);
}

std::string HeapRun::describeNeed(const Moment& search) const {
    const Bytes asked = *requestOf(search).size;
    const Bytes rounded = sizeOf(search.part);
    if (rounded == asked) return fmt::format("{} needs {}.", nameOf(search), formatBytes(asked));
    return fmt::format("{} needs {}, which rounds up to {}.", nameOf(search), formatBytesBeside(asked, rounded),
                       formatBytesBeside(rounded, asked));
}

std::string HeapRun::describeBlock(const Moment& moment, std::string_view noun) const {
    std::string text = fmt::format("{} {}", formatBytes(sizeOf(moment.length)), noun);
    const Bytes offset = offsetOf(moment.address);
    if (offset > 0 || segmentCount() == 1) text += " at " + (offset == 0 ? "0" : formatBytes(offset));
    return segmentCount() > 1 ? fmt::format("{} in segment {}", text, moment.segment) : text;
}

std::optional<Units> HeapRun::lengthSought(const HeapState& state) const {
    const Moment* moment = momentBefore(state.position);
    if (!moment || moment->kind == Moment::Kind::Take) return std::nullopt;
    const Moment& first = moments()[startOf(moment->request)];
    const bool searches = first.kind == Moment::Kind::Found || first.kind == Moment::Kind::Miss;
    return searches ? std::optional(first.part) : std::nullopt;
}

std::vector<HeapBlock> HeapRun::freeBlocksBySize(const HeapState& state) {
    std::vector<HeapBlock> free = state.blocks;
    std::erase_if(free, [](const HeapBlock& block) { return block.owner.has_value(); });
    std::ranges::stable_sort(free, {}, &HeapBlock::length);
    return free;
}

std::string HeapRun::describeTake(const Moment& moment) const {
    std::string text = fmt::format("{} takes the {}.", nameOf(moment), describeBlock(moment));
    const Bytes waste = sizeOf(moment.length) - *requestOf(moment).size;
    if (waste <= 0) return text;
    const Moment& search = moments()[startOf(moment.request)];
    const bool searched = search.kind == Moment::Kind::Found || search.kind == Moment::Kind::Miss;
    if (searched && moment.length > search.part)
        return fmt::format("{} That wastes {} inside it, because {}.", text, formatBytes(waste),
                           whyNotSplit(moment, moment.length - search.part));
    return fmt::format("{} Rounding up wastes {} inside it.", text, formatBytes(waste));
}

std::string HeapRun::describeRelease(const Moment& moment) const {
    const bool merges = &moment + 1 != moments().data() + outcomes()[moment.request].end;
    return fmt::format("{} gives back its {}.{}", nameOf(moment), describeBlock(moment),
                       merges ? "" : " It has no free neighbour to merge with.");
}

}  // namespace stowage
