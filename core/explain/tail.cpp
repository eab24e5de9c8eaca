#include "core/explain/tail.h"

namespace stowage {

std::vector<TailOwner> rankTail(const RuntimeNeeds& needs) {
    std::vector<TailOwner> owners{{.name = "the interpreter", .tail = needs.interpreter}};
    for (const OperatorNeeds& op : needs.operators) owners.push_back({op.name, op.tail});
    std::ranges::stable_sort(owners, std::greater{}, [](const TailOwner& owner) { return owner.tail.total(); });
    return owners;
}

}  // namespace stowage
