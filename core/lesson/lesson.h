#pragma once

#include "core/base/keywords.h"
#include "core/model/lifetime.h"
#include "core/model/options.h"

#include <vector>

// A guided lesson: pages that each set up the window, say something, and may set a task.
namespace stowage {

// What a learner can change.
enum class AllowedChange : std::uint8_t { Lifetimes, Sizes, Pins, Tensors, Order, Planner, Options, Allocator };
inline constexpr Keywords<AllowedChange, 8> allowedChangeWords{
    {"lifetimes", "sizes", "pins", "tensors", "order", "planner", "options", "allocator"}};

// A task is done when every condition that it states holds.
struct LessonTask {
    std::string text;
    std::string done;  // The text to show once the task is done.
    std::vector<AllowedChange> allowed;
    std::optional<std::size_t> mostChanged;  // The most tensors that may be changed.
    std::optional<Bytes> mostTotal;
    std::optional<Bytes> mostPeak;
    std::optional<std::string> planner;
    std::optional<std::string> selected;  // A tensor's name, or the source line of all that are selected.
    bool atPeak = false;                  // The step being explained must be the peak.
    std::optional<std::string> served;    // The script's last request of this name must succeed.
};

struct LessonPage {
    // A page opens one of these three. With none, it goes on with what the page before has left.
    std::string sample;   // The name of a sample that is built into the window.
    std::string file;     // A path relative to the lesson.
    std::string content;  // The JSON of a document or a script.

    Options options;
    std::optional<std::string> view;     // The id of a tab, which only the window can check.
    std::optional<Step> step;            // The step that the page speaks of.
    std::optional<std::size_t> request;  // The page speaks of the state after this many requests of the script.
    std::string text;
    std::optional<LessonTask> task;

    bool opensSomething() const { return !sample.empty() || !file.empty() || !content.empty(); }
};

struct Lesson {
    std::string title;
    std::vector<LessonPage> pages;  // The first page opens something.
};

}  // namespace stowage
