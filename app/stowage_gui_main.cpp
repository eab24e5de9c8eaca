#include "app/arguments.h"
#include "core/base/platform.h"
#include "ui/window/launch.h"

#include <iostream>

namespace {

using namespace stowage;

Result<ExitCode> run(const GuiArguments& arguments) {
    ui::Launch launch{.file = arguments.file,
                      .others = arguments.others,
                      .options = arguments.options,
                      .view = arguments.view,
                      .threads = arguments.threads,
                      .search = arguments.search,
                      .size = arguments.size};
    launch.presents = arguments.presents;
    if (!arguments.theme.empty()) launch.dark = arguments.theme == "dark";
    if (arguments.screenshot.empty() && arguments.figure.empty())
        return ui::runWindow(launch).map([] { return ExitCode::Done; });
    const auto warn = [](const std::string& warning) { std::cerr << "stowage-gui: warning: " << warning << '\n'; };
    return ui::writePictures(launch, arguments.screenshot, arguments.figure, warn).map([](Verdict verdict) {
        return holds(verdict) ? ExitCode::Done : ExitCode::DoesNotHold;
    });
}

}  // namespace

int main(int argc, char** argv) try {
    stowage::surviveTruncatedFiles();
    const auto arguments = parseGuiArguments(argc, argv);
    if (!arguments) return static_cast<int>(arguments.error());
    const auto outcome = run(*arguments);
    if (!outcome) std::cerr << "stowage-gui: error: " << outcome.error().message << '\n';
    return static_cast<int>(outcome.value_or(ExitCode::Failed));
} catch (const std::exception& error) {
    std::cerr << "stowage-gui: error: " << error.what() << '\n';
    return static_cast<int>(ExitCode::Failed);
}
