#pragma once

#include "core/base/max_tree.h"
#include "core/explain/byte_reuse.h"
#include "core/explain/headline.h"
#include "core/trace/allocator_state.h"
#include "core/verify/happens_before.h"
#include "core/verify/verdict.h"
#include "ui/scene/box_groups.h"
#include "ui/scene/colouring.h"
#include "ui/scene/tail_bands.h"

namespace stowage::ui {

// A verified plan, prepared for drawing. It is built off the GUI thread, in O(n log n), and never changes.
class Scene {
public:
    Scene(std::shared_ptr<const Solution> solution, ColourBy colourBy, ColourKey key = {});

    Scene recoloured(ColourBy by) const { return {m_solution, by, m_colouring.key}; }

    const Solution& solution() const { return *m_solution; }
    const Problem& problem() const { return m_solution->problem(); }
    const Colouring& colouring() const { return m_colouring; }
    const Headline& headline() const { return m_headline; }

    // Returns a short form of the item's name, which no item of another name shares.
    std::string labelOf(ItemId item) const;
    Box boxOf(ItemId item) const;

    std::span<const BoxGroup> boxGroups() const { return m_boxGroups; }

    // The first step of the range at which the most bytes are live.
    Step fullestStep(Lifetime steps) const;

    struct ArenaMarks {
        std::optional<Bytes> lowerBound;
        std::optional<Budget> budget;
        std::optional<ItemId> topmost;
    };
    const ArenaMarks& marksOf(ArenaId arena) const { return m_marks[arena]; }

    const std::vector<TailBand>& tailBands() const { return m_tailBands; }

    bool isFaulty(ItemId item) const { return !m_faulty.empty() && m_faulty[item]; }
    bool isOlderThanTrace(ItemId item) const { return m_isOlderThanTrace[item]; }
    bool sharesBlock(ItemId item) const { return !m_isShared.empty() && m_isShared[problem().items[item].block]; }
    // These mark an in-place op's result and its input, whose boxes meet in the middle of the op's step.
    bool overwritesInput(ItemId item) const { return !m_inPlace.empty() && m_inPlace[item].overwritesInput; }
    bool isOverwritten(ItemId item) const { return !m_inPlace.empty() && m_inPlace[item].isOverwritten; }

    // These two are empty unless the plan holds under every schedule.
    const std::vector<ByteReuse>& reuses() const { return m_byteReuses; }
    std::vector<ItemId> possiblyLiveWith(ItemId item) const;

    // These describe a trace. Annotations and iterations are put into a few rows, within which none overlap.
    const Profile& reserved() const { return m_reserved; }
    const std::vector<DeviceFailure>& failures() const { return m_failures; }
    const std::vector<std::vector<Annotation>>& annotationRows() const { return m_annotationRows; }
    const TracedDevice* deviceOf(ArenaId arena) const;
    bool showsSegments() const { return m_showsSegments; }

    Bytes meanSize() const { return m_meanSize; }

    // Every picture of the plan must show these: faults, what-ifs, unknown sizes, and what a target refuses.
    const std::vector<std::string>& warnings() const { return m_warnings; }
    // Names the tensors that lie off the size of their elements. It is empty if there are none.
    const std::string& misalignment() const { return m_misalignment; }

private:
    struct InPlaceMarks {
        bool overwritesInput = false;
        bool isOverwritten = false;
    };

    void indexLevels();
    void indexBoxes();
    void markInPlace();
    void markArenas();
    void markItems();
    void markTrace();

    std::shared_ptr<const Solution> m_solution;
    Colouring m_colouring;
    Headline m_headline = headlineOf(*m_solution);
    std::vector<std::string> m_labels;  // There is one for each item, or none if no name can be shortened.
    std::vector<BoxGroup> m_boxGroups;
    StepIndex m_levelStarts;                    // The step at which each level of live bytes begins.
    MaxTree<std::pair<Bytes, Step>> m_fullest;  // Each level of live bytes, with its step negated so the first wins.
    IdVector<ArenaId, ArenaMarks> m_marks;
    std::vector<TailBand> m_tailBands;
    IdVector<ItemId, bool> m_faulty;
    IdVector<ItemId, bool> m_isOlderThanTrace;
    IdVector<BlockId, bool> m_isShared;
    IdVector<ItemId, InPlaceMarks> m_inPlace;
    std::vector<ByteReuse> m_byteReuses;
    std::optional<HappensBefore> m_happensBefore;
    Profile m_reserved;
    std::vector<DeviceFailure> m_failures;
    std::vector<std::vector<Annotation>> m_annotationRows;
    bool m_showsSegments = false;
    Bytes m_meanSize = 1;
    std::vector<std::string> m_warnings;
    std::string m_misalignment;
};

using ScenePtr = std::shared_ptr<const Scene>;

}  // namespace stowage::ui
