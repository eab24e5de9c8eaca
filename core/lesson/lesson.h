#pragma once

#include "core/base/keywords.h"
#include "core/model/lifetime.h"
#include "core/model/options.h"

#include <vector>

// A guided lesson: pages that each set up the window, say something, and may set a task.
namespace stowage {

// What a learner can change.
enum class AllowedChange : std::uint8_t {
    Lifetimes,
    Sizes,
    Pins,
    Tensors,
    Order,
    Planner,
    Options,
    Operators,
    Allocator
};
inline constexpr Keywords<AllowedChange, 9> allowedChangeWords{
    {"lifetimes", "sizes", "pins", "tensors", "order", "planner", "options", "operators", "allocator"}};

// A task is done when every condition that it states holds.
struct LessonTask {
    std::string text;
    std::string done;  // The text to show once the task is done.
    std::vector<AllowedChange> allowed;
    std::optional<std::size_t> mostChanged;  // The most tensors that may be changed.
    std::optional<Bytes> mostTotal;
    std::optional<Bytes> mostPeak;
    std::optional<std::string> planner;
    std::optional<std::string> selected;   // A tensor's name, or the source line of all that are selected.
    bool atPeak = false;                   // The step being explained must be the peak.
    std::optional<std::string> served;     // The script's last request of this name must succeed.
    bool placed = false;                   // Every block must be pinned, with no overlap.
    bool derived = false;                  // Every tensor must be given the lifetime that the graph implies.
    std::optional<std::size_t> predicted;  // At least this many guesses must be right.

    bool allows(AllowedChange change) const { return std::ranges::count(allowed, change) > 0; }
    bool hasCheck() const {
        return mostTotal || mostPeak || planner || selected || atPeak || served || placed || derived || predicted;
    }
};

struct LessonPage {
    // A page opens one of these three. With none, it goes on with what the page before has left.
    std::string sample;   // The name of a sample that is built into the window.
    std::string file;     // A path relative to the lesson.
    std::string content;  // The JSON of a document or a script.

    Options options;
    std::optional<std::string> view;     // The id of a tab.
    std::optional<Step> step;            // The step that the page speaks of.
    std::optional<std::size_t> request;  // The page speaks of the state after this many requests of the script.
    std::string text;
    std::optional<LessonTask> task;

    bool opensSomething() const { return !sample.empty() || !file.empty() || !content.empty(); }
};

// Where a learner expects a block to land. Without an offset, they expect that no free block will serve it.
struct Guess {
    std::uint32_t segment = 0;  // For a planner, this is the arena.
    std::optional<Bytes> offset;

    bool operator==(const Guess&) const = default;
};

// The key is the turn of a planner's replay, or the request of a script. A turn that was skipped has no guess.
using Guesses = std::map<std::size_t, std::optional<Guess>>;

// What a learner has made of one page.
struct PageWork {
    std::string content;                // The JSON of their document or script.
    std::vector<std::string> selected;  // The names of the tensors that they had selected.
    std::optional<Step> step;
    Guesses guesses;
};

struct Lesson {
    std::string title;
    std::vector<LessonPage> pages;  // The first page opens something.
    std::string summary;            // One line on what the lesson shows.
    // A lesson that a learner has saved also has these two. Pages count from 0.
    std::size_t currentPage = 0;
    std::map<std::size_t, PageWork> work;

    // Returns the page that opens what this one shows.
    std::size_t openingPageOf(std::size_t page) const {
        while (!pages[page].opensSomething()) --page;
        return page;
    }
};

// The ids of the window's tabs, as a page may name them.
inline constexpr std::array<std::string_view, 9> lessonViews{"plan",     "compare", "graph",  "allocators", "sweep",
                                                             "timeline", "place",   "derive", "buddy"};

}  // namespace stowage
