#include "core/alloc/script.h"

#include "core/base/text.h"
#include "core/base/typed_number.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace stowage {
namespace {

// A comma between two digits belongs to a number.
std::vector<std::string_view> splitRequests(std::string_view text) {
    const auto isDigitAt = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        const char c = at < text.size() ? text[at] : '\n';
        if (c != '\n' && c != ';' && (c != ',' || (isDigitAt(at - 1) && isDigitAt(at + 1)))) continue;
        std::string_view part = trimmed(text.substr(start, at - start));
        if (part.ends_with('.')) part.remove_suffix(1);
        if (!part.empty()) parts.push_back(part);
        start = at + 1;
    }
    return parts;
}

// Removes a leading verb, so that "free A" and "free(A)" both leave "A".
bool takeVerb(std::string_view& text, std::initializer_list<std::string_view> verbs) {
    const std::size_t end = text.find_first_of(" \t(");
    if (end == std::string_view::npos || std::ranges::count(verbs, lowerCased(text.substr(0, end))) == 0) return false;
    text = trimmed(text.substr(end));
    if (text.starts_with('(') && text.ends_with(')')) text = trimmed(text.substr(1, text.size() - 2));
    return true;
}

constexpr std::string_view wordSeparators = " \t=:";

// Returns the text from the start of each word to its end, the whole text first.
std::vector<std::string_view> tailsOf(std::string_view text) {
    std::vector<std::string_view> tails;
    for (std::size_t at = text.find_first_not_of(wordSeparators); at != std::string_view::npos;) {
        tails.push_back(text.substr(at));
        at = text.find_first_not_of(wordSeparators, text.find_first_of(wordSeparators, at));
    }
    return tails;
}

bool startsLikeNumber(std::string_view text) {
    return text.find_first_of("0123456789+-.") == 0;
}

bool startsWithFree(std::string_view text) {
    return takeVerb(text, {"free", "release"});
}

// In "A 5K B 8K" and "A 5K free A", a comma is missing. What looks like one name then has a size or a verb in it.
bool holdsAnotherRequest(std::string_view name) {
    const auto endsRequest = [](std::string_view tail) {
        return startsWithFree(tail) || parseSize(tail.substr(0, tail.find_first_of(wordSeparators))).has_value();
    };
    return std::ranges::any_of(tailsOf(name) | std::views::drop(1), endsRequest);
}

Failure missingComma(std::string_view text) {
    return fail("{} reads like several requests; put a comma between them", inQuotes(text));
}

// Says what is wrong with a request in which no size could be read.
Failure whyUnreadable(std::string_view text, Bytes unit) {
    const std::vector<std::string_view> tails = tailsOf(text);
    if (std::ranges::any_of(tails, startsWithFree)) return missingComma(text);
    if (const auto number = std::ranges::find_if(tails, startsLikeNumber); number != tails.end())
        return fail(parseSize(*number, DecimalMark::Point, unit).error());
    return fail("{} is not a request such as 'A 100K' or 'free A': it has no size", inQuotes(text));
}

Result<ScriptRequest> parseRequest(std::string_view text, Bytes unit) {
    const bool frees = takeVerb(text, {"free", "release"});
    if (frees ? text.empty() : lowerCased(text) == "free") return fail("'free' needs a name, as in 'free A'");
    if (frees) return ScriptRequest{.name = std::string(text)};
    takeVerb(text, {"alloc", "allocate", "malloc", "request"});
    // The name is the shortest beginning that leaves a size.
    for (const std::string_view tail : tailsOf(text)) {
        const Result<Bytes> size = parseSize(tail, DecimalMark::Point, unit);
        if (!size) continue;
        const std::string_view before = text.substr(0, text.size() - tail.size());
        return ScriptRequest{std::string(before.substr(0, before.find_last_not_of(wordSeparators) + 1)), *size};
    }
    return whyUnreadable(text, unit);
}

// The names run from A to Z, then A2 to Z2, and so on.
std::string nthName(std::size_t index) {
    return static_cast<char>('A' + index % 26) + (index < 26 ? "" : std::to_string(index / 26 + 1));
}

}  // namespace

std::string describe(const ScriptRequest& request) {
    if (!request.size) return "free " + request.name;
    return fmt::format("alloc {} {}", request.name, formatBytesLosslessly(*request.size));
}

Result<std::vector<ScriptRequest>> parseExercise(std::string_view text, const Script& script) {
    const Bytes unit = std::visit([](const auto& config) { return config.unit(); }, script.config);
    std::unordered_set<std::string> taken;
    for (const ScriptRequest& request : script.requests) taken.insert(request.name);

    std::vector<ScriptRequest> requests;
    for (const std::string_view part : splitRequests(text)) {
        auto request = parseRequest(part, unit);
        if (!request) return fail(request.error());
        if (!taken.contains(request->name) && holdsAnotherRequest(request->name)) return missingComma(part);
        requests.push_back(std::move(*request));
    }
    if (requests.empty()) return fail("type a size such as 5 KiB, or requests such as 'A 100K, free A'");
    for (const ScriptRequest& request : requests) taken.insert(request.name);
    std::size_t next = 0;
    for (ScriptRequest& request : requests) {
        while (request.name.empty()) {
            if (std::string name = nthName(next++); !taken.contains(name)) request.name = std::move(name);
        }
    }
    return requests;
}

std::vector<BlockRequest> blockRequestsOf(const Problem& problem, PoolId pool) {
    std::vector<BlockRequest> requests;
    for (const BlockId id : problem.blocks.ids()) {
        const Block& block = problem.blocks[id];
        if (block.pool == pool && block.size > 0)
            requests.insert(requests.end(), {{block.life.first, false, id}, {block.life.last, true, id}});
    }
    std::ranges::sort(requests);
    return requests;
}

Result<ProblemScript> scriptOf(const Problem& problem, const AllocatorType& allocator) {
    const PoolId pool = std::ranges::max(problem.pools, {}, &Pool::lowerBound).id;
    const auto config = allocator.configFor(problem, pool);
    if (!config) return fail(config.error());
    ProblemScript made{{*config}, blockRequestsOf(problem, pool)};
    for (const BlockRequest& request : made.blockRequests) {
        const Block& block = problem.blocks[request.block];
        const auto size = request.frees ? std::nullopt : std::optional(block.size);
        made.script.requests.push_back({nameOf(problem, block.owner), size});
    }
    return made;
}

}  // namespace stowage
