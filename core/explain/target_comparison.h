#pragma once

#include "core/tflite/micro/target.h"
#include "core/verify/solution.h"

namespace stowage {

struct TargetTrial {
    const micro::Target* target = nullptr;
    Solution asLoaded;             // The model as the runtime plans it.
    std::optional<Solution> best;  // The default planner's plan, if that was asked for and the model loads.
};

enum class TargetPlans : std::uint8_t { AsLoaded, AsLoadedAndBest };

// Plans a TFLite model on every target. The list is empty for any other document.
Result<std::vector<TargetTrial>> compareTargets(const Document& document, TargetPlans plans,
                                                const PlanContext& context);

}  // namespace stowage
