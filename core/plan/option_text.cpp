#include "core/plan/option_text.h"

#include "core/base/typed_number.h"

#include <fmt/ranges.h>

#include <bit>
#include <ranges>

namespace stowage {
namespace {

// Reads one typed value into the options, for each type of option.
struct OptionParser {
    const OptionSpec& spec;
    std::string_view text;
    Options& options;

    Status operator()(const SizeOption& type) const {
        const auto size = parseSize(text);
        if (size == 0) return fail("it must be at least 1");
        return size.map([&](Bytes bytes) { options.*type.member = bytes; });
    }

    Status operator()(const ExponentOption& type) const {
        auto number = type.typedAsSize ? parseSize(text) : parseWholeNumber(text);
        if (!number) return fail(number.error());
        if (type.typedAsSize) {
            const auto size = static_cast<std::uint64_t>(*number);
            if (!std::has_single_bit(size)) return fail("it must be a power of two");
            number = std::countr_zero(size);
        }
        if (*number < type.least || *number > type.most) return fail("it must be from {} to {}", type.least, type.most);
        options.*type.member = static_cast<int>(*number);
        return {};
    }

    Status operator()(const FlagOption& type) const {
        options.*type.member = type.valueWhenGiven;
        return {};
    }

    Status operator()(const TextOption& type) const {
        const Result<std::string> value = type.normalise ? type.normalise(text) : std::string(text);
        return value.map([&](const std::string& accepted) { options.*type.member = accepted; });
    }

    Status operator()(const ChoiceOption& type) const {
        return findKeyword(type.words, text).map([&](std::size_t index) { type.set(options, index); });
    }

    Status operator()(const NamesOption& type) const {
        for (const auto part : std::views::split(text, ';')) {
            const std::string_view name = trimmed({part.begin(), part.end()});
            if (name.empty()) return fail("a name is missing");
            (options.*type.member).emplace(name);
        }
        return text.empty() ? fail("a name is missing") : Status{};
    }

    Status operator()(const StepRangeOption& type) const {
        return parseStepRange(text).map([&](Lifetime steps) { options.*type.member = steps; });
    }

    Status operator()(const PoolSizesOption& type) const { return parsePoolSizes(text, options.*type.member); }

    Status operator()(const DimensionsOption& type) const {
        return splitAssignment().map(
            [&](const Assignment& given) { (options.*type.member)[given.name] = given.value; });
    }

    Status operator()(const GivenSizesOption& type) const {
        const auto given = splitAssignment();
        if (!given) return fail(given.error());
        return parseGivenSize(given->value).map([&](const GivenSize& size) {
            (options.*type.member)[given->name] = size;
        });
    }

    struct Assignment {
        std::string name;
        std::string_view value;
    };

    // The last '=' counts, because a tensor's name may hold one.
    Result<Assignment> splitAssignment() const {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string_view::npos) return fail("{} is not of the form {}", inQuotes(text), spec.valueName);
        const std::string_view name = text.substr(0, equals);
        if (name.find_first_of(",;", text.find('=')) != std::string_view::npos)
            return fail("{} gives several; repeat the option for each", inQuotes(text));
        return Assignment{std::string(trimmed(name)), trimmed(text.substr(equals + 1))};
    }
};

// Gives the texts that OptionParser would turn into an option's value. The option must be set.
struct OptionFormatter {
    using Texts = std::vector<std::string>;
    const Options& options;
    std::string (*formatSize)(Bytes);

    Texts operator()(const SizeOption& type) const { return {formatSize(*(options.*type.member))}; }
    Texts operator()(const FlagOption& /*type*/) const { return {}; }
    Texts operator()(const TextOption& type) const { return {*(options.*type.member)}; }
    Texts operator()(const ChoiceOption& type) const { return {std::string(type.words[*type.get(options)])}; }

    Texts operator()(const NamesOption& type) const {
        return {(options.*type.member).begin(), (options.*type.member).end()};
    }

    Texts operator()(const ExponentOption& type) const {
        const int exponent = *(options.*type.member);
        return {type.typedAsSize ? formatSize(Bytes{1} << exponent) : std::to_string(exponent)};
    }

    Texts operator()(const StepRangeOption& type) const {
        const Lifetime steps = *(options.*type.member);
        return {fmt::format("{}:{}", steps.first, steps.last)};
    }

    Texts operator()(const PoolSizesOption& type) const {
        Texts texts;
        for (const auto& [pool, size] : options.*type.member)
            texts.push_back((pool == allPools ? "" : pool + '=') + formatSize(size));
        return texts;
    }

    Texts operator()(const DimensionsOption& type) const {
        Texts texts;
        for (const auto& [name, value] : options.*type.member) texts.push_back(fmt::format("{}={}", name, value));
        return texts;
    }

    Texts operator()(const GivenSizesOption& type) const {
        Texts texts;
        for (const auto& [name, size] : options.*type.member) texts.push_back(name + '=' + formatGivenSize(size));
        return texts;
    }
};

}  // namespace

Status parseOption(const OptionSpec& spec, std::string_view text, Options& options) {
    return std::visit(OptionParser{spec, text, options}, spec.type);
}

std::vector<std::string> argumentsFor(const Options& options) {
    const OptionFormatter formatter{options, [](Bytes size) { return std::to_string(size); }};
    std::vector<std::string> words;
    for (const OptionSpec& spec : optionTable()) {
        if (!isSet(spec, options)) continue;
        const std::string flag = fmt::format("--{}", spec.flag);
        const auto* flagType = std::get_if<FlagOption>(&spec.type);
        if (flagType && options.*flagType->member == flagType->valueWhenGiven) words.push_back(flag);
        for (const std::string& text : std::visit(formatter, spec.type)) words.insert(words.end(), {flag, text});
    }
    return words;
}

std::string fieldTextOf(const OptionSpec& spec, const Options& options) {
    const Options inForce = withDefaults(options);
    if (!isSet(spec, inForce)) return {};
    return fmt::to_string(fmt::join(std::visit(OptionFormatter{inForce, formatBytesLosslessly}, spec.type), "; "));
}

Status parseFieldText(const OptionSpec& spec, std::string_view text, Options& options) {
    clearOption(spec, options);
    const bool hasDefault = isSet(spec, withDefaults({}));
    return trimmed(text).empty() && !hasDefault ? Status{} : parseOption(spec, text, options);
}

}  // namespace stowage
