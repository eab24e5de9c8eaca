#include "app/arguments.h"

#include "core/alloc/pytorch/caching_rules.h"
#include "core/base/typed_number.h"
#include "core/plan/option_text.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace stowage {
namespace {

// Adds an option whose text goes through one of our own parsers.
CLI::Option* addParsed(CLI::App& app, const std::string& name, const std::string& valueName, const std::string& help,
                       const std::function<Status(const std::string&)>& parse) {
    const auto each = [name, parse](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            if (const Status parsed = parse(text); !parsed) throw CLI::ValidationError(name, parsed.error().message);
        }
        return true;
    };
    return app.add_option(name, each, help)->type_name(valueName)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void addOption(CLI::App& app, const OptionSpec& spec, Options& options) {
    const std::string flag = fmt::format("--{}", spec.flag);
    const auto parse = [&spec, &options](const std::string& text) { return parseOption(spec, text, options); };
    if (std::holds_alternative<FlagOption>(spec.type)) {
        app.add_flag_callback(flag, [parse] { std::ignore = parse({}); }, spec.help);
    } else {
        addParsed(app, flag, std::string(spec.valueName), spec.help, parse);
    }
}

void addPlanOptions(CLI::App& app, CommonArguments& arguments, bool takesPlanner) {
    for (const OptionSpec& spec : optionTable()) {
        if (takesPlanner || spec.flag != "planner") addOption(app, spec, arguments.options);
    }
    addParsed(app, "--threads", "N", "Use at most N cores; the result is the same",
              [&](const std::string& text) -> Status {
                  constexpr std::int64_t most = 4096;
                  const auto count = parseWholeNumber(text);
                  if (count && (*count < 1 || *count > most)) return fail("it must be from 1 to {}", most);
                  return count.map([&](std::int64_t threads) { arguments.threads = static_cast<unsigned>(threads); });
              });
}

void addOtherModels(CLI::App& app, CommonArguments& arguments) {
    app.add_option("MODEL", arguments.others.models, "With --target: further TFLite models that share the arena")
        ->type_name("");
}

void addSecondRun(CLI::App& app, CommonArguments& arguments) {
    CLI::Option* at =
        app.add_option("--at", "The value that this trace was recorded with, such as batch=4")->type_name("NAME=N");
    addParsed(app, "--with", "NAME=N:FILE", "A second trace at another value, so that --dim and sweep can predict more",
              [at, &arguments](const std::string& text) -> Status {
                  if (arguments.others.secondRun) return fail("only one second run can be given");
                  return parseSecondRun(at->as<std::string>(), text).map([&](SecondRun run) {
                      arguments.others.secondRun = std::move(run);
                  });
              })
        ->needs(at);
    at->needs("--with");
}

void addSearchOptions(CLI::App& app, SearchOptions& search) {
    addParsed(
        app, "--time-limit", "SECONDS", "Have auto search until it has a proof or is out of time",
        [&](const std::string& text) -> Status {
            double seconds = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
            if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(seconds) || seconds <= 0)
                return fail("{} is not a number of seconds above 0", inQuotes(text));
            search.timeLimit = seconds;
            return {};
        });
    app.add_flag("--stop-when-fits", search.stopWhenFits, "Have auto aim at the capacity and stop there");
    addParsed(app, "--seed", "N", "For auto's random choices", [&](const std::string& text) {
        return parseWholeNumber(text).map([&](std::int64_t seed) { search.seed = seed; });
    });
}

void addSweepOptions(CLI::App& app, SweepRequest& request) {
    constexpr int mostPoints = 1000;
    addParsed(app, "--over", "NAME[=FROM:TO]", "The dimension to vary", [&](const std::string& text) -> Status {
        const std::size_t equals = text.rfind('=');
        request.dimension = trimmed(text.substr(0, equals));
        if (equals == std::string::npos) return {};
        return parseSweepRange(text.substr(equals + 1)).map([&](SweepRange range) { request.range = range; });
    })->required();
    app.add_option("--points", request.points, "How many values to plan: 2 to 1000")
        ->check(CLI::Range(2, mostPoints).description(""))
        ->type_name("N");
}

void addConfOption(CLI::App& app, std::vector<std::string>& confs) {
    addParsed(app, "--conf", "SETTINGS",
              "Try this value of PYTORCH_CUDA_ALLOC_CONF; repeatable. By default, the useful ones",
              [&](const std::string& text) {
                  return CachingRules::parse(text).map([&](const CachingRules&) { confs.emplace_back(trimmed(text)); });
              });
}

void addGradeOptions(CLI::App& app, CliArguments& arguments) {
    app.add_option("LESSON", arguments.file, "The lesson whose tasks count")->required()->type_name("");
    app.add_option("WORK", arguments.work, "Saved lessons, documents or scripts")->required()->type_name("");
    app.add_flag("--json", arguments.json, "Print the marks as JSON");
    app.add_option("-o,--output", arguments.output, "Also write the marks as a .csv table")->type_name("OUT");
}

void addExerciseOptions(CLI::App& app, CliArguments& arguments) {
    addParsed(app, "KIND", "", "place, predict, predict-allocator or derive", [&](const std::string& text) {
        return exerciseKindWords.parse(text).map([&](ExerciseKind kind) { arguments.exercise = kind; });
    })->required();
    addParsed(app, "--seed", "N", "The same number gives the same exercise", [&](const std::string& text) {
        return parseWholeNumber(text).map([&](std::int64_t seed) { arguments.search.seed = seed; });
    });
    app.add_option("-o,--output", arguments.output, "The lesson to write; by default it is printed")->type_name("OUT");
    app.add_option("--answer", arguments.answer, "Also write the lesson as solved")->type_name("OUT");
}

std::string causeOf(const CLI::App& app, const CLI::Error& error) {
    const std::vector<std::string> unexpected = app.remaining(true);
    if (!dynamic_cast<const CLI::ExtrasError*>(&error) || unexpected.empty()) return error.what();
    const bool lacksCommand = app.get_require_subcommand_max() > 0 && app.get_subcommands().empty();
    if (lacksCommand)
        return inQuotes(unexpected.front()) + " is not a command; begin with one, as in 'stowage plan FILE'";
    return inQuotes(unexpected.front()) + " is not expected here";
}

std::optional<ExitCode> parse(CLI::App& app, int argc, const char* const* argv) {
    app.set_version_flag("--version", "Stowage " STOWAGE_VERSION, "Print the version and exit");
    app.get_formatter()->column_width(28);
    app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
        return fmt::format("{0}: error: {1}\nSee '{0} --help'.\n", failed->get_name(), causeOf(*failed, error));
    });
    try {
        app.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::Done : ExitCode::Failed;
    }
}

constexpr const char* fileHelp =
    "A TFLite, ONNX or ExecuTorch model, a C array, an XLA dump, a PyTorch snapshot or trace, a document, a plan or "
    "CSV; may be gzipped";

}  // namespace

tl::expected<CliArguments, ExitCode> parseCliArguments(int argc, const char* const* argv) {
    using Command = CliArguments::Command;
    CliArguments arguments;
    CLI::App app("Plans the memory of ML models: gives each tensor an offset in an arena.", "stowage");
    app.require_subcommand(0, 1);

    const auto addPlainCommand = [&](Command command, const char* name, const char* help, const char* example) {
        CLI::App* added = app.add_subcommand(name, help);
        added->footer(fmt::format("Example:\n  stowage {}", example));
        added->callback([&arguments, command] { arguments.command = command; });
        return added;
    };
    // These commands read a document, and take its options.
    const auto addCommand = [&](Command command, const char* name, const char* help, const char* example) {
        CLI::App* added = addPlainCommand(command, name, help, example);
        added
            ->add_option(command == Command::Diff ? "BEFORE" : "FILE", arguments.file,
                         fmt::format("{}; - is standard input", fileHelp))
            ->required()
            ->type_name("");
        if (command == Command::Plan || command == Command::Compare || command == Command::Explain)
            addOtherModels(*added, arguments);
        if (command != Command::Diff && command != Command::Check) addSecondRun(*added, arguments);
        addPlanOptions(*added, arguments,
                       command != Command::Compare && command != Command::Check && command != Command::Simulate);
        if (command != Command::Sweep && command != Command::Simulate && command != Command::Check &&
            command != Command::Convert)
            addSearchOptions(*added, arguments.search);
        return added;
    };
    CLI::App* plan = addCommand(Command::Plan, "plan", "Plan a file and print a summary",
                                "plan model.tflite --planner tflm --capacity 96KiB --reserve 30KiB -o plan.json");
    plan->add_flag("--json", arguments.json, "Print the whole plan as JSON instead");
    plan->add_option("-o,--output", arguments.output,
                     "Write the plan as .json, .csv or .h, a report as .html, or the plan into a copy of the model as "
                     ".tflite, .cc or .pte")
        ->type_name("OUT");
    addCommand(Command::Compare, "compare", "Run every planner on the same problem", "compare model.tflite")
        ->add_flag("--json", arguments.json, "Print the results as JSON");
    const auto addReportOptions = [&](CLI::App& command, const char* groupingHelp) {
        addParsed(command, "--by", "GROUP", groupingHelp, [&](const std::string& text) {
            return groupByWords.parse(text).map([&](GroupBy by) { arguments.groupBy = by; });
        });
        command.add_flag("--json", arguments.json, "Print the results as JSON");
    };
    CLI::App* explain = addCommand(Command::Explain, "explain", "Say what makes the peak, and what would lower it",
                                   "explain model.tflite --planner tflm");
    addParsed(*explain, "--step", "N", "Explain this step, and not the peak", [&](const std::string& text) {
        return parseWholeNumber(text).map([&](Step step) { arguments.step = step; });
    });
    addReportOptions(*explain, "Group what is live by tensor, operator, module, source or category");
    CLI::App* diff =
        addCommand(Command::Diff, "diff", "Say what grew, shrank, came or went", "diff before.pickle after.pickle");
    diff->add_option("AFTER", arguments.laterFile, "The file to compare it with; the options apply to both")
        ->required()
        ->type_name("");
    addReportOptions(*diff, "Compare what is live at the peaks, by tensor, operator, module, source or category");
    CLI::App* sweep = addCommand(Command::Sweep, "sweep", "Vary a dimension, and find the largest value that fits",
                                 "sweep model.onnx --over seq --dim batch=1 --capacity 64MiB");
    addSweepOptions(*sweep, arguments.sweep);
    sweep->add_flag("--json", arguments.json, "Print the results as JSON");
    addCommand(Command::Check, "check", "Verify the offsets that a file carries, or try out a lesson",
               "check plan.json");
    addCommand(Command::Convert, "convert", "Write any input as an editable document",
               "convert model.tflite -o model.json")
        ->add_option("-o,--output", arguments.output, "The .json file to write; - is standard output")
        ->required()
        ->type_name("OUT");
    CLI::App* simulate =
        addCommand(Command::Simulate, "simulate", "Replay a snapshot under settings of PyTorch's allocator",
                   "simulate snapshot.pickle --conf expandable_segments:True --capacity 23GiB");
    addConfOption(*simulate, arguments.confs);
    simulate->add_flag("--json", arguments.json, "Print the results as JSON");
    CLI::App* allocate =
        addPlainCommand(Command::Allocate, "allocate", "Run a script of requests through run-time allocators",
                        "allocate samples/allocators/holes.json");
    allocate->add_option("SCRIPT", arguments.file, "A script of requests; - is standard input")
        ->required()
        ->type_name("");
    allocate->add_flag("--json", arguments.json, "Print the place of each request as JSON");
    CLI::App* buddy = addPlainCommand(Command::Buddy, "buddy", "Run a buddy-space script and show each state",
                                      "buddy samples/buddy/textbook.json");
    buddy->add_option("SCRIPT", arguments.file, "A buddy script; - is standard input")->required()->type_name("");
    buddy->add_flag("--json", arguments.json, "Print offsets, segments and events as JSON");
    addGradeOptions(*addPlainCommand(Command::Grade, "grade", "Mark saved work by the checks of a lesson",
                                     "grade lesson.json work/*.json -o marks.csv"),
                    arguments);
    addExerciseOptions(*addPlainCommand(Command::Exercise, "exercise", "Make a fresh exercise, as a lesson",
                                        "exercise place --seed 7 -o lesson.json --answer answer.json"),
                       arguments);
    addPlainCommand(Command::Planners, "planners", "List the planners", "planners");
    addPlainCommand(Command::Targets, "targets", "List the microcontroller targets", "targets");
    app.footer(
        "Sizes may be typed as 4096, 4KiB, 1.5MB or 0x1000; units are powers of 1024.\n"
        "Exit status: 0 done; 1 over capacity, or faults found; 2 bad usage, input or output.\n"
        "See 'stowage COMMAND --help' for the options of a command.");

    if (const auto end = parse(app, argc, argv)) return tl::unexpected(*end);
    if (!app.get_subcommands().empty()) return arguments;
    std::cerr << app.help();
    return tl::unexpected(ExitCode::Failed);
}

tl::expected<GuiArguments, ExitCode> parseGuiArguments(int argc, const char* const* argv) {
    GuiArguments arguments;
    CLI::App app("A workbench for planning the memory of ML models.", "stowage-gui");
    app.add_option("FILE", arguments.file, fileHelp)->type_name("");
    addOtherModels(app, arguments);
    addSecondRun(app, arguments);
    addPlanOptions(app, arguments, true);
    addSearchOptions(app, arguments.search);
    const std::span views(lessonViews);
    const std::string viewHelp =
        "The view to show: " + listed(std::vector<std::string>(views.begin(), views.end()), "or", views.size());
    addParsed(app, "--view", "NAME", viewHelp, [&](const std::string& text) {
        return findKeyword(views, text).map([&](std::size_t row) { arguments.view = views[row]; });
    });
    app.add_flag("--present", arguments.presents, "Start in presentation mode, as after F11");
    app.add_option("--theme", arguments.theme, "Colours for this run")
        ->check(CLI::IsMember({"light", "dark"}))
        ->type_name("");
    addParsed(app, "--size", "WxH", "Of the window or the figure, such as 1280x720",
              [&](const std::string& text) -> Status {
                  const std::size_t cross = text.find('x');
                  const std::int64_t width = parseWholeNumber(text.substr(0, cross)).value_or(0);
                  const std::int64_t height =
                      cross == std::string::npos ? 0 : parseWholeNumber(text.substr(cross + 1)).value_or(0);
                  if (std::min(width, height) < 200 || std::max(width, height) > 8192)
                      return fail("{} is not a size such as 1280x720, from 200 to 8192 each way", inQuotes(text));
                  arguments.size = {static_cast<int>(width), static_cast<int>(height)};
                  return {};
              });
    app.add_option("--screenshot", arguments.screenshot, "Write a picture of the window and exit")
        ->type_name("OUT.png");
    app.add_option("--figure", arguments.figure, "Write the plan as .svg, .png or .pdf and exit")->type_name("OUT");
    app.footer("--screenshot and --figure need no display.");
    if (const auto end = parse(app, argc, argv)) return tl::unexpected(*end);
    return arguments;
}

}  // namespace stowage
