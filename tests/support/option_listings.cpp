#include "tests/support/option_listings.h"

#include "tests/support/fixtures.h"

#include <fmt/ranges.h>

namespace stowage::test {
namespace {

std::string schemaOf(const OptionSpec& spec, const std::string& size) {
    if (const auto* choice = std::get_if<ChoiceOption>(&spec.type))
        return fmt::format(R"({{"enum": ["{}"]}})", fmt::join(choice->words, R"(", ")"));
    if (is<PoolSizesOption>(spec))
        return fmt::format(R"({{"anyOf": [{0}, {{"type": "object", "additionalProperties": {0}}}]}})", size);
    if (is<SizeOption>(spec)) return size;
    if (is<ExponentOption>(spec)) return R"({"$ref": "#/definitions/count"})";
    if (is<FlagOption>(spec)) return R"({"type": "boolean"})";
    if (is<TextOption>(spec)) return R"({"type": "string"})";
    if (is<NamesOption>(spec)) return R"({"$ref": "#/definitions/names"})";
    if (is<StepRangeOption>(spec)) return R"({"$ref": "#/definitions/steps"})";
    return fmt::format(R"({{"type": "object", "additionalProperties": {{"type": ["integer", "string"{}]}}}})",
                       is<GivenSizesOption>(spec) ? R"(, "array")" : "");
}

}  // namespace

std::string schemaOfOptions(std::string_view sizeDefinition, std::string_view indent) {
    const std::string size = fmt::format(R"({{"$ref": "#/definitions/{}"}})", sizeDefinition);
    std::map<std::string_view, std::vector<std::string>> byPlanner;
    for (const OptionSpec& spec : optionTable())
        byPlanner[spec.planner].push_back(fmt::format(R"("{}": {})", spec.key, schemaOf(spec, size)));
    std::vector<std::string> lines = byPlanner.extract("").mapped();
    for (const auto& [planner, members] : byPlanner)
        lines.push_back(
            fmt::format(R"("{}": {{"type": "object", "properties": {{{}}}}})", planner, fmt::join(members, ", ")));
    return fmt::format("{}{}", indent, fmt::join(lines, fmt::format(",\n{}", indent)));
}

std::string manPageOfOptions() {
    std::string text;
    for (const OptionSpec& spec : optionTable())
        text += fmt::format(".TP\n\\fB--{}\\fR \\fI{}\\fR\n{}.\n", spec.flag, spec.valueName, spec.help);
    return QString::fromStdString(text).replace(u'-', u"\\-"_s).remove(u" \\fI\\fR"_s).toStdString();
}

}  // namespace stowage::test
