#pragma once

#include "core/lesson/view.h"
#include "core/model/lifetime.h"
#include "core/model/options.h"

#include <vector>

// A guided lesson: pages that each set up the window, say something, and may set a task.
namespace stowage {

// What a learner can change.
enum class AllowedChange : std::uint8_t { Lifetimes, Sizes, Pins, Tensors, Order, Planner, Options };
inline constexpr Keywords<AllowedChange, 7> allowedChangeWords{
    {"lifetimes", "sizes", "pins", "tensors", "order", "planner", "options"}};

// It is done when all that it states holds.
struct LessonTask {
    std::string text;
    std::string done;  // Said then.
    std::vector<AllowedChange> allowed;
    std::optional<std::size_t> mostChanged;  // Tensors.
    std::optional<Bytes> mostTotal;
    std::optional<Bytes> mostPeak;
    std::optional<std::string> planner;
    std::optional<std::string> selected;  // A tensor's name, or the source line of all that are selected.
    bool atPeak = false;                  // The step looked into is the peak.
    std::optional<std::string> served;    // In the buddy space, the last request of this name succeeds.
};

struct LessonPage {
    // What it opens. With none of these, it goes on with what the page before has left.
    std::string sample;   // Built into the window.
    std::string file;     // Relative to the lesson.
    std::string content;  // A document or a buddy script.

    Options options;
    std::optional<View> view;
    std::string text;
    std::optional<LessonTask> task;

    bool opensSomething() const { return !sample.empty() || !file.empty() || !content.empty(); }
};

struct Lesson {
    std::string title;
    std::vector<LessonPage> pages;  // The first opens something.
};

}  // namespace stowage
