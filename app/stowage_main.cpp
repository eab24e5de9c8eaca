#include "app/cli/commands.h"
#include "core/base/platform.h"

int main(int argc, char** argv) try {
    stowage::surviveTruncatedFiles();
    stowage::tuneHeapForOneRun();
    const auto arguments = stowage::parseCliArguments(argc, argv);
    return static_cast<int>(arguments ? stowage::runCommand(*arguments) : arguments.error());
} catch (const std::exception& error) {
    std::fprintf(stderr, "stowage: error: %s\n", error.what());
    return static_cast<int>(stowage::ExitCode::Failed);
}
