#pragma once

#include "core/pipeline/joined_input.h"
#include "core/verify/verdict.h"

// The two ways in which the program runs. Each makes its own QApplication.
namespace stowage::ui {

struct Launch {
    std::string file;  // Without one, the start page shows or, if a tab or a figure is asked for, a sample opens.
    OtherFiles others;
    Options options;
    std::optional<std::string> view;  // A tab's id. Without one, the window shows the tab that suits the file.
    unsigned threads = 0;
    SearchOptions search;
    std::optional<bool> dark;
    std::optional<std::pair<int, int>> size;
    bool presents = false;
};

// Returns when the window is closed. Fails if there is no display.
Status runWindow(const Launch& launch);

// Writes either picture or both, with no display, and neither reads nor changes the user's settings.
Result<Verdict> writePictures(const Launch& launch, const std::string& screenshotPath, const std::string& figurePath,
                              const std::function<void(const std::string&)>& warn);

}  // namespace stowage::ui
