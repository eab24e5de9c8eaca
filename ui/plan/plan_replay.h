#pragma once

#include "core/plan/replay.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

enum class ReplayKind : std::uint8_t { SearchStory, ExactSearch, Decisions };
inline constexpr Keywords<ReplayKind, 3> replayKindTitles{{"This run", "Exact search", "Box by box"}};

// Returns the replays that a plan has, the most telling first.
std::vector<ReplayKind> replayKindsOf(const Scene& scene);

// One turn of a replay. The caption of its options is its sentence.
struct ReplayTurn {
    PaintOptions options;
    std::optional<Box> focus;  // The view should keep this in sight.
    int milliseconds = 0;      // The length of its animation, if it has one.
};

// How a plan came about, as pictures of its scene. A replay is made off the GUI thread, and never changes.
class PlanReplay {
public:
    struct Choice {
        std::string name;
        Placement placement;

        bool operator==(const Choice&) const = default;
    };

    virtual ~PlanReplay() = default;

    virtual std::size_t size() const = 0;
    // Each paint asks `progress`, from 0 to 1, how far the animation has come.
    virtual ReplayTurn turn(std::size_t index, std::function<double()> progress) const = 0;

    // Returns a scene that is as high as any turn gets, if the plan's own is not.
    virtual ScenePtr tallestScene() const { return nullptr; }
    // A replay of decisions says what each turn places where.
    virtual std::optional<Choice> choiceAt(std::size_t /*index*/) const { return std::nullopt; }
    // Returns the placements that a learner can predict, if the turns are such.
    virtual std::shared_ptr<const Replay> placements() const { return nullptr; }
};

std::shared_ptr<const PlanReplay> makeReplay(const ScenePtr& scene, ReplayKind kind);

// Returns the number of turns without making the replay, except that of the exact search, which is quick to make.
std::size_t turnsOf(const ScenePtr& scene, ReplayKind kind);

std::optional<std::size_t> firstDifference(const PlanReplay& one, const PlanReplay& other);

}  // namespace stowage::ui
