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
        if (part.starts_with("and ")) part.remove_prefix(4);
        // A list may end as in "112 and 426".
        if (const std::size_t word = part.find(" and ");
            word != std::string_view::npos && parseSize(part.substr(0, word))) {
            parts.push_back(part.substr(0, word));
            part.remove_prefix(word + 5);
        }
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

// Removes an ending such as "on stream 2", and returns its number.
Result<std::uint64_t> takeStream(std::string_view& text) {
    constexpr std::string_view marker = " stream ";
    const std::size_t at = lowerCased(text).rfind(marker);
    if (at == std::string::npos) return 0;
    const std::string_view before = text.substr(0, at);
    const bool saysOn = lowerCased(before).ends_with(" on");
    const auto number = parseWholeNumber(text.substr(at + marker.size()));
    if (!number && !saysOn) return 0;  // The word is then part of a name.
    if (!number || *number < 0) return fail("a stream is a number from 0 up, as in 'A 4M on stream 1'");
    text = trimmed(before.substr(0, saysOn ? at - 3 : at));
    return *number;
}

bool saysEmptyCache(std::string_view text) {
    std::string letters = lowerCased(text);
    std::erase_if(letters, [](char c) { return std::string_view(" _()").find(c) != std::string_view::npos; });
    return letters == "emptycache" || letters == "torch.cuda.emptycache";
}

Result<ScriptRequest> parseRequest(std::string_view text, Bytes unit) {
    if (saysEmptyCache(text)) return ScriptRequest{};
    const bool frees = takeVerb(text, {"free", "release"});
    if (frees ? text.empty() : lowerCased(text) == "free") return fail("'free' needs a name, as in 'free A'");
    if (frees) return ScriptRequest{.name = std::string(text)};
    takeVerb(text, {"alloc", "allocate", "malloc", "request"});
    const auto stream = takeStream(text);
    if (!stream) return fail(stream.error());
    // The name is the shortest beginning that leaves a size.
    for (const std::string_view tail : tailsOf(text)) {
        const Result<Bytes> size = parseSize(tail, DecimalMark::Point, unit);
        if (!size) continue;
        const std::string_view before = text.substr(0, text.size() - tail.size());
        return ScriptRequest{std::string(before.substr(0, before.find_last_not_of(wordSeparators) + 1)), *size,
                             *stream};
    }
    return whyUnreadable(text, unit);
}

}  // namespace

std::string nthRequestName(std::size_t index) {
    return static_cast<char>('A' + index % 26) + (index < 26 ? "" : std::to_string(index / 26 + 1));
}

std::string describe(const ScriptRequest& request) {
    if (request.emptiesCache()) return "empty cache";
    if (!request.size) return "free " + request.name;
    const std::string stream = request.stream == 0 ? "" : fmt::format(" on stream {}", request.stream);
    return fmt::format("alloc {} {}{}", request.name, formatBytesLosslessly(*request.size), stream);
}

Result<std::vector<ScriptRequest>> parseExercise(std::string_view text, const Script& script) {
    const Bytes unit = typedUnitOf(script.config);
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
        while (request.size && request.name.empty()) {
            if (std::string name = nthRequestName(next++); !taken.contains(name)) request.name = std::move(name);
        }
    }
    return requests;
}

}  // namespace stowage
