#include "core/plan/option_table.h"

#include "core/plan/planner.h"
#include "core/tflite/micro/target.h"

#include <algorithm>

namespace stowage {
namespace {

template <auto member, const auto& keywords>
ChoiceOption choiceOf() {
    using Enum = decltype(keywords.parse({}))::value_type;
    const auto get = [](const Options& options) -> std::optional<std::size_t> {
        if (!(options.*member)) return std::nullopt;
        return static_cast<std::size_t>(*(options.*member));
    };
    const auto set = [](Options& options, std::optional<std::size_t> index) {
        options.*member = index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
    };
    return {keywords.words, get, set};
}

std::string listPlannerIds() {
    std::vector<std::string> ids;
    for (const Planner& planner : planners()) ids.emplace_back(planner.id);
    return listed(ids, "or");
}

Result<std::string> normalisePlannerId(std::string_view typed) {
    return findPlanner(typed).map([](const Planner* planner) { return std::string(planner->id); });
}

Result<std::string> normaliseTargetId(std::string_view typed) {
    return micro::findTarget(typed).map([](const micro::Target* target) { return std::string(target->id); });
}

bool hasTrace(const Document& document) {
    return capabilitiesOf(document).hasTrace;
}

bool takesStepRange(const Document& document) {
    return hasTrace(document) || document.options.steps;
}

// A range of steps and the options of a graph exclude each other.
bool takesGraphOptions(const Document& document) {
    return !takesStepRange(document);
}

// A target fixes the reuse level and the alignment.
bool lacksTarget(const Document& document) {
    return !document.options.target;
}

bool takesReuseLevel(const Document& document) {
    return takesGraphOptions(document) && lacksTarget(document);
}

bool hasInputsOrOutputs(const Document& document) {
    return document.tensors.any(
        [](const Tensor& tensor) { return tensor.role == Role::Input || tensor.role == Role::Output; });
}

std::vector<OptionSpec> makeOptionTable() {
    return {
        {.key = "planner",
         .flag = "planner",
         .valueName = "ID",
         .help = "One of " + listPlannerIds(),
         .type = TextOption{&Options::planner, normalisePlannerId}},
        {.key = "executorch_method",
         .flag = "method",
         .valueName = "NAME",
         .help = "Open this method of an ExecuTorch program",
         .type = TextOption{&Options::method},
         .toolbar = {{.label = "&Method",
                      .name = "Method",
                      .tooltip = "Each method of the program has a plan of its own",
                      .isShown = [](const Document& document) { return document.options.method.has_value(); }}}},
        {.key = "xla_module",
         .flag = "module",
         .valueName = "NAME",
         .help = "Open this module of an XLA dump, given by its function or its number",
         .type = TextOption{&Options::module},
         .toolbar = {{.label = "&Module",
                      .name = "Module",
                      .tooltip = "The modules that lie in the same folder",
                      .isShown =
                          [](const Document& document) {
                              return document.options.module && !document.parts->empty();
                          }}}},
        {.key = "target",
         .flag = "target",
         .valueName = "ID",
         .help = "Count the whole arena of TFLite Micro on this target; see 'stowage targets'",
         .type = TextOption{&Options::target, normaliseTargetId},
         .toolbar = {{.label = "Tar&get",
                      .name = "Target",
                      .tooltip = "Count the whole arena of TFLite Micro on this microcontroller",
                      .isShown = [](const Document& document) { return capabilitiesOf(document).takesTarget; }}}},
        {.key = "reorder",
         .flag = "reorder",
         .help = "Search for an operator order with a lower peak",
         .type = FlagOption{&Options::reorder}},
        {.key = "reuse",
         .flag = "reuse",
         .valueName = "LEVEL",
         .help = "Which bytes ops may share: none, views, inplace, fusion or xnnpack",
         .type = choiceOf<&Options::reuse, reuseLevelWords>(),
         .toolbar = {{.label = "Re&use",
                      .name = "Reuse",
                      .tooltip = "Which bytes the runtime lets operators share. Open it to see what each level saves",
                      .isShown = takesReuseLevel,
                      .applies = [](const Document& document) { return capabilitiesOf(document).hasDataFlow; }}}},
        {.key = "alignment",
         .flag = "align",
         .valueName = "N",
         .help = "Round every size up to a multiple of N",
         .type = SizeOption{&Options::alignment},
         .toolbar = {{.label = "&Align",
                      .name = "Align",
                      .tooltip = "Every size is rounded up to a multiple of this",
                      .width = 54,
                      .isRare = true,
                      .isShown = lacksTarget}}},
        {.key = "capacity",
         .flag = "capacity",
         .valueName = "[POOL=]SIZE",
         .help = "The budget, such as 96KiB; repeat it for several pools",
         .type = PoolSizesOption{&Options::capacity},
         .toolbar = {{.label = "&Capacity",
                      .name = "Capacity",
                      .tooltip = "The budget, such as 96 KiB; or for each pool, as in gpu=2 GiB; cpu=1 MiB",
                      .width = 80}}},
        {.key = "reserve",
         .flag = "reserve",
         .valueName = "[POOL=]SIZE",
         .help = "Counts against the capacity: what the plan excludes",
         .type = PoolSizesOption{&Options::reserve},
         .toolbar = {{.label = "&Reserve",
                      .name = "Reserve",
                      .tooltip = "Counts against the capacity: whatever the plan excludes",
                      .isRare = true}}},
        {.key = "io",
         .flag = "io",
         .valueName = "MODE",
         .help = "Inputs and outputs: planned, kept (live throughout) or outside",
         .type = choiceOf<&Options::io, ioModeWords>(),
         .toolbar = {{.label = "&I/O",
                      .name = "Inputs and outputs",
                      .tooltip = "The graph's inputs and outputs: planned like any tensor, kept live throughout, or "
                                 "outside the arena",
                      .isRare = true,
                      .isShown = takesGraphOptions,
                      .applies = hasInputsOrOutputs}}},
        {.key = "pool",
         .flag = "pool",
         .valueName = "NAME",
         .help = "Plan only this pool (memory type or device)",
         .type = TextOption{&Options::pool},
         .toolbar = {{.label = "&Device",
                      .name = "Device",
                      .tooltip = "Which device's memory is shown and planned",
                      .isShown = hasTrace}}},
        {.key = "step_range",
         .flag = "steps",
         .valueName = "FIRST:LAST",
         .help = "Plan only these steps of a trace, such as one iteration",
         .type = StepRangeOption{&Options::steps},
         .toolbar = {{.label = "&Steps",
                      .name = "Steps",
                      .tooltip = "Plan just these steps, such as 100:250. Or Shift+drag in the curve below the plan",
                      .isRare = true,
                      .isShown = takesStepRange}}},
        {.key = "checkpoint",
         .flag = "checkpoint",
         .valueName = "CLASS[=N]",
         .help = "Predict a trace with these modules, or the first N of them, checkpointed; repeatable",
         .type = NamesOption{&Options::checkpoint},
         .toolbar =
             {{.label = "Chec&kpoint",
               .name = "Checkpoint",
               .tooltip =
                   "Predict the run with a class of module checkpointed, such as Block; or Block=2 for the first two",
               .isShown = [](const Document& document) { return capabilitiesOf(document).hasPhases; }}}},
        {.key = "dims",
         .flag = "dim",
         .valueName = "NAME=N",
         .help = "Bind a symbolic dimension, to a number or an expression of others; repeatable",
         .type = DimensionsOption{&Options::dims}},
        {.key = "sizes",
         .flag = "tensor",
         .valueName = "NAME=SIZE",
         .help = "Give a tensor a size, or a shape such as [1,100] or int8[1,100]; repeatable",
         .type = GivenSizesOption{&Options::sizes}},
        {.key = "log_min",
         .flag = "buddy-unit",
         .valueName = "SIZE",
         .help = "For the buddy planner: a power of two",
         .type = ExponentOption{.member = &Options::buddyLogMin, .typedAsSize = true},
         .planner = "buddy"},
        {.key = "levels",
         .flag = "buddy-levels",
         .valueName = "N",
         .help = "For the buddy planner: 3 to 48",
         .type = ExponentOption{.member = &Options::buddyLevels, .least = 3, .most = 48},
         .planner = "buddy"},
        {.key = "trim",
         .flag = "buddy-textbook",
         .help = "For the buddy planner: do not trim",
         .type = FlagOption{.member = &Options::buddyTrim, .valueWhenGiven = false},
         .planner = "buddy"},
    };
}

template <class T>
void mergeValue(std::optional<T>& value, const std::optional<T>& override) {
    if (override) value = override;
}

template <class T>
void mergeValue(std::map<std::string, T, std::less<>>& values, const std::map<std::string, T, std::less<>>& overrides) {
    for (const auto& [name, value] : overrides) values[name] = value;
}

void mergeValue(std::set<std::string>& names, const std::set<std::string>& overrides) {
    if (!overrides.empty()) names = overrides;
}

void mergeOption(const auto& type, Options& options, const Options& overrides) {
    mergeValue(options.*type.member, overrides.*type.member);
}

void mergeOption(const ChoiceOption& type, Options& options, const Options& overrides) {
    if (const auto index = type.get(overrides)) type.set(options, index);
}

void clearValue(const auto& type, Options& options) {
    options.*type.member = {};
}

void clearValue(const ChoiceOption& type, Options& options) {
    type.set(options, std::nullopt);
}

}  // namespace

std::span<const OptionSpec> optionTable() {
    static const std::vector<OptionSpec> specs = makeOptionTable();
    return specs;
}

Result<const OptionSpec*> findOption(std::string_view flag) {
    const auto spec = std::ranges::find(optionTable(), flag, &OptionSpec::flag);
    if (spec == optionTable().end()) return fail("there is no option {}", inQuotes(flag));
    return &*spec;
}

bool isSet(const OptionSpec& spec, const Options& options) {
    Options without = options;
    clearOption(spec, without);
    return without != options;
}

void clearOption(const OptionSpec& spec, Options& options) {
    std::visit([&](const auto& type) { clearValue(type, options); }, spec.type);
}

Options overridden(Options options, const Options& overrides) {
    for (const OptionSpec& spec : optionTable())
        std::visit([&](const auto& type) { mergeOption(type, options, overrides); }, spec.type);
    return options;
}

}  // namespace stowage
