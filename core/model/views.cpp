#include "core/model/views.h"

#include "core/model/validate.h"

namespace stowage {
namespace {

Status checkInside(const Tensor& view, const Tensor& base) {
    const auto size = sizeOf(view);
    const auto room = sizeOf(base);
    const Bytes offset = view.details->viewOffset;
    if (size && room && offset > *room - *size)
        return fail("its {} at offset {} do not fit inside {}, which has {}", formatExactBytes(*size), offset,
                    inQuotes(base.name), formatExactBytes(*room));
    if (view.pool != base.pool && view.pool != defaultPool)
        return fail("it is a view of {}, which is in another pool", inQuotes(base.name));
    return {};
}

}  // namespace

Result<Aliases> resolveViews(const TensorGraph& graph) {
    enum class State : std::uint8_t { Unseen, OnPath, Resolved };
    Aliases aliases(graph.tensors.size());
    IdVector<TensorId, State> states(graph.tensors.size(), State::Unseen);
    std::vector<TensorId> path;
    for (TensorId id : graph.tensors.ids()) {
        for (; states[id] == State::Unseen && graph.tensors[id].details->viewOf;
             id = *graph.tensors[id].details->viewOf) {
            states[id] = State::OnPath;
            path.push_back(id);
        }
        if (states[id] == State::OnPath) return failAt(graph.tensors[id], {"through 'view_of' it is a view of itself"});
        if (std::exchange(states[id], State::Resolved) == State::Unseen) aliases[id] = {.owner = id};
        for (; !path.empty(); path.pop_back()) {
            const Tensor& view = graph.tensors[path.back()];
            const TensorId base = *view.details->viewOf;
            if (auto inside = checkInside(view, graph.tensors[base]); !inside) return failAt(view, inside.error());
            if (view.details->viewOffset >= maxBytes - aliases[base].offset)
                return failAt(view, {"its offset is beyond the limit of 2^62"});
            aliases[path.back()] = {aliases[base].owner, aliases[base].offset + view.details->viewOffset};
            states[path.back()] = State::Resolved;
        }
    }
    return aliases;
}

}  // namespace stowage
