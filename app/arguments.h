#pragma once

#include "core/classroom/exercises.h"
#include "core/explain/dimension_sweep.h"
#include "core/lower/grouping.h"
#include "core/pipeline/joined_input.h"

// The command lines of both programs.
namespace stowage {

enum class ExitCode : std::uint8_t { Done = 0, DoesNotHold = 1, Failed = 2 };

struct CommonArguments {
    std::string file;
    OtherFiles others;
    Options options;
    unsigned threads = 0;
    SearchOptions search;
};

struct CliArguments : CommonArguments {
    enum class Command : std::uint8_t {
        Plan,
        Compare,
        Explain,
        Diff,
        Sweep,
        Check,
        Convert,
        Simulate,
        Allocate,
        Buddy,
        Grade,
        Exercise,
        Planners,
        Targets
    };

    Command command{};
    bool json = false;
    std::string output;
    SweepRequest sweep;
    std::string laterFile;
    std::vector<std::string> confs;
    std::vector<std::string> work;
    ExerciseKind exercise{};
    std::string answer;
    std::optional<Step> step;
    std::optional<GroupBy> groupBy;
};

struct GuiArguments : CommonArguments {
    bool presents = false;
    std::optional<std::string> view;
    std::string screenshot;
    std::string figure;
    std::string theme;
    std::optional<std::pair<int, int>> size;
};

// After --help or a mistake, these functions print a message and return the exit code.
tl::expected<CliArguments, ExitCode> parseCliArguments(int argc, const char* const* argv);
tl::expected<GuiArguments, ExitCode> parseGuiArguments(int argc, const char* const* argv);

}  // namespace stowage
