#pragma once

#include "core/lesson/lesson.h"
#include "core/plan/replay.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

// Asks where the next block of a replay will land. The learner moves its outline among the offsets at which it could
// rest: the bottom, and the top of each block that it is live with.
class PlacementQuestion {
public:
    PlacementQuestion(ScenePtr scene, std::shared_ptr<const Replay> replay, std::size_t turn);

    void pointAt(const Viewport& viewport, double y);
    void move(int direction);

    Guess guess() const { return {static_cast<std::uint32_t>(m_box.arena), m_offsets[m_chosen]}; }
    PaintOptions paintOptions() const;

private:
    ScenePtr m_scene;
    std::shared_ptr<const Replay> m_replay;
    std::size_t m_turn;
    Box m_box;
    Bytes m_arenaBefore = 0;
    std::vector<Bytes> m_offsets;  // Ascending.
    std::size_t m_chosen = 0;
};

}  // namespace stowage::ui
