#include "core/io/json/options_json.h"

#include "core/base/expression.h"
#include "core/base/typed_number.h"
#include "core/io/json/json_fields.h"
#include "core/plan/option_table.h"

namespace stowage {
namespace {

struct OptionReader {
    const Json& value;
    Options& options;

    void operator()(const SizeOption& type) const { options.*type.member = asSize(value); }
    void operator()(const FlagOption& type) const { options.*type.member = asFlag(value); }
    void operator()(const TextOption& type) const { options.*type.member = asText(value); }
    void operator()(const StepRangeOption& type) const { options.*type.member = asSteps(value); }

    void operator()(const ChoiceOption& type) const {
        type.set(options, orReject(findKeyword(type.words, asText(value))));
    }

    void operator()(const NamesOption& type) const {
        for (std::string& name : asListOf(value, asText)) (options.*type.member).insert(std::move(name));
    }

    void operator()(const ExponentOption& type) const {
        const std::int64_t number = asInteger(value);
        if (number < 0 || number > 62) reject("{} is no exponent from 0 to 62", number);
        options.*type.member = static_cast<int>(number);
    }

    // The value is a size, "POOL=SIZE", or an object of sizes by pool.
    void operator()(const PoolSizesOption& type) const {
        PoolSizes sizes;
        if (value.is_object()) {
            for (const auto& [pool, size] : asObject(value)) sizes[pool] = asSize(size);
        } else {
            orReject(parsePoolSizes(asNumberText(value), sizes));
        }
        options.*type.member = std::move(sizes);
    }

    void operator()(const DimensionsOption& type) const {
        for (const auto& [name, binding] : asObject(value)) (options.*type.member)[name] = asText(binding);
    }

    void operator()(const GivenSizesOption& type) const {
        for (const auto& [name, size] : asObject(value))
            (options.*type.member)[name] = orReject(parseGivenSize(size.is_string() ? asText(size) : size.dump()));
    }
};

// Writes the value of an option that is set.
struct OptionWriter {
    JsonWriter& json;
    const Options& options;

    void operator()(const auto& type) const { json.value(*(options.*type.member)); }
    void operator()(const ChoiceOption& type) const { json.value(type.words[*type.get(options)]); }
    void operator()(const NamesOption& type) const {
        json.list(options.*type.member, [&](const std::string& name) { json.value(name); });
    }

    void operator()(const PoolSizesOption& type) const {
        const PoolSizes& sizes = options.*type.member;
        if (sizes.size() == 1 && sizes.contains(allPools)) {
            json.value(sizes.begin()->second);
            return;
        }
        json.object([&] {
            for (const auto& [pool, size] : sizes) json.field(pool, size);
        });
    }

    void operator()(const DimensionsOption& type) const {
        const auto noNames = [](std::string_view /*name*/) { return std::nullopt; };
        json.object([&] {
            for (const auto& [name, text] : options.*type.member) {
                const auto number = evaluate(text, noNames);
                number ? json.field(name, *number) : json.field(name, text);
            }
        });
    }

    void operator()(const GivenSizesOption& type) const {
        json.object([&] {
            for (const auto& [name, size] : options.*type.member) json.field(name, formatGivenSize(size));
        });
    }
};

std::vector<std::string> optionKeysOf(std::string_view planner) {
    std::vector<std::string> keys;
    for (const OptionSpec& spec : optionTable()) {
        if (spec.planner == planner) keys.emplace_back(spec.key);
    }
    return keys;
}

void readPlannerOptions(const JsonField& object, Options& options) {
    for (const auto& [key, value] : asObject(object.value)) {
        if (!readOption({key, value}, options, object.key))
            reject("{} is not {}", inQuotes(key), listed(optionKeysOf(object.key), "or"));
    }
}

}  // namespace

bool readOption(const JsonField& field, Options& options, std::string_view planner) {
    for (const OptionSpec& spec : optionTable()) {
        const bool isThisOption = spec.planner == planner && spec.key == field.key;
        const bool isItsPlanner = planner.empty() && !spec.planner.empty() && spec.planner == field.key;
        if (!isThisOption && !isItsPlanner) continue;
        if (field.value.is_null()) return true;
        const auto read = [&] {
            isThisOption ? std::visit(OptionReader{field.value, options}, spec.type)
                         : readPlannerOptions(field, options);
        };
        atPlace([&] { return field.key; }, read);
        return true;
    }
    return false;
}

void writeOptions(JsonWriter& json, const Options& options, std::string_view planner) {
    std::string_view lastWrittenPlanner;  // The rows of one planner stand together in the table.
    for (const OptionSpec& spec : optionTable()) {
        if (!isSet(spec, options)) continue;
        if (spec.planner == planner) {
            std::visit(OptionWriter{json.key(spec.key), options}, spec.type);
        } else if (planner.empty() && spec.planner != lastWrittenPlanner) {
            json.key(spec.planner).object([&] { writeOptions(json, options, spec.planner); });
            lastWrittenPlanner = spec.planner;
        }
    }
}

Options optionsAsSaved(const Document& document) {
    Options options = document.options;
    if (!options.reorder && document.order != OpOrder::AsImported) options.reorder = false;
    return options;
}

void takeOrderFromSavedOptions(Document& document) {
    if (document.options.reorder != false) return;
    document.options.reorder.reset();
    document.order = OpOrder::Rearranged;
}

}  // namespace stowage
