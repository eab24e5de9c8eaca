// Writes a plan into a copy of its program, after checking that it is safe there, since ExecuTorch checks nothing
// itself.
#include "core/io/executorch/patch.h"
#include "core/io/executorch/translation.h"
#include "core/io/export.h"
#include "core/io/file_bytes.h"
#include "core/io/reader.h"

#include <numeric>

namespace stowage {
namespace executorch {
namespace {

[[noreturn]] void rejectOtherProgram(std::string_view what) {
    reject("the plan is not for this program, which has changed or was edited: {}", what);
}

Solution recordedPlanOf(Document document) {
    document.options.planner = recordedPlanner().id;
    return orReject(solve(std::move(document)));
}

void requireSameGraph(const Document& own, const Document& planned) {
    if (own.tensors.size() != planned.tensors.size()) rejectOtherProgram("the number of tensors differs");
    if (own.ops == planned.ops) return;
    if (orderMayDifferFromModel(planned))
        reject("only offsets can be changed in a program, and this plan has another order of operators");
    rejectOtherProgram("the operators differ");
}

void requireWholeMethod(const Options& own, const Options& planned) {
    if (planned.alignmentInForce() % own.alignmentInForce() != 0)
        reject("the program needs an alignment that is a multiple of {}, and this plan has {}", own.alignmentInForce(),
               planned.alignmentInForce());
    if (planned.ioInForce() == IoMode::Outside)
        reject("only the exporter can take inputs and outputs out of the arenas; plan without --io outside");
    if (planned.pool) reject("a program needs a plan of all its arenas; plan without --pool");
}

class LayoutBuilder {
public:
    LayoutBuilder(const Method& method, const Translation& own, const Solution& solution)
        : m_method(method), m_own(own), m_solution(solution) {}

    NewLayout build() {
        m_layout.arenaSizes = paddingsOf(m_method, m_own.found);
        for (std::size_t arena = 0; arena < m_method.arenas.size(); ++arena)
            m_layout.arenaSizes[arena] += heightOf(arena);
        m_layout.offsets.resize(m_method.tensors.size());
        for (const StoredId id : m_method.tensors.ids()) {
            if (const auto block = m_own.found.blockOf[id]) m_layout.offsets[id] = offsetOf(m_own.found.blocks[*block]);
        }
        placeOverwrittenInputs();
        // The runtime checks that even a tensor that nothing uses lies inside its arena.
        for (const StoredId id : m_method.tensors.ids()) {
            const StoredTensor& tensor = m_method.tensors[id];
            if (!tensor.place) continue;
            Bytes& size = m_layout.arenaSizes[tensor.place->arena];
            size = std::max(size, alignUp(m_layout.offsets[id] + tensor.size, alignment()));
        }
        return std::move(m_layout);
    }

private:
    Bytes alignment() const { return m_solution.problem().document.options.alignmentInForce(); }

    Bytes heightOf(std::size_t arena) const {
        const auto& arenas = m_solution.plan().arenas;
        const PoolId pool = m_own.poolOfArena[arena];
        if (const auto count = std::ranges::count(arenas, pool, &Arena::pool); count > 1)
            reject("arena {} is one buffer, and this plan has {} for it; plan with auto", arena + 1, count);
        const auto planned = std::ranges::find(arenas, pool, &Arena::pool);
        return planned == arenas.end() ? 0 : planned->size;
    }

    Bytes offsetOf(const SharedBytes& block) const {
        const Document& document = m_own.import.document;
        const auto id = m_own.tensorOf[block.owner];
        const StoredTensor& stored = m_method.tensors[block.owner];
        const auto item = findItem(m_solution.problem(), *id);
        if (!item) rejectOtherProgram(inQuotes(document.tensors[*id].name) + " has no place in it");
        const auto [arena, offset] = m_solution.placementOf(*item);
        if (m_solution.plan().arenas[arena].pool != document.tensors[*id].pool)
            reject("{} must stay in arena {}", inQuotes(document.tensors[*id].name), stored.place->arena + 1);
        if (document.tensors[*id].pin.value_or(offset) != offset)
            reject("this plan moves {}, which {} may expect where it is", inQuotes(document.tensors[*id].name),
                   listedInQuotes(m_own.shared.methods));
        return offset;
    }

    // The caller writes an input even if nothing reads it, so it must lie clear of the state and of the other inputs.
    void placeOverwrittenInputs() {
        std::map<Place, Bytes> taken;
        const auto take = [&](StoredId id) {
            const StoredTensor& tensor = m_method.tensors[id];
            taken.emplace(Place{tensor.place->arena, m_layout.offsets[id]}, tensor.size);
        };
        for (const SharedBytes& block : m_own.found.blocks) {
            if (!block.writtenAt && m_own.found.blockOf[block.owner]) take(block.owner);
        }
        for (const StoredId id : m_method.inputs) {
            const StoredTensor& input = m_method.tensors[id];
            if (!input.isPlanned() || m_own.found.blockOf[id]) continue;
            Bytes& offset = m_layout.offsets[id];
            for (const auto& [place, size] : taken) {
                if (place.arena == input.place->arena && place.offset < offset + input.size)
                    offset = std::max(offset, alignUp(place.offset + size, alignment()));
            }
            take(id);
        }
    }

    const Method& m_method;
    const Translation& m_own;
    const Solution& m_solution;
    NewLayout m_layout;
};

// Returns the first overlap that the method's own lifetimes and sizes show at the new offsets, or an empty string.
std::string firstFaultOf(const Method& method, const Translation& own, const NewLayout& layout) {
    Document placed = own.import.document;
    for (const StoredId id : method.tensors.ids()) {
        if (own.tensorOf[id] && own.found.blockOf[id])
            placed.tensors.edit(*own.tensorOf[id]).recordedOffset = layout.offsets[id];
    }
    const std::vector<std::string> faults = recordedPlanOf(std::move(placed)).describeFaults(1);
    return faults.empty() ? "" : faults.front();
}

// Reads the written program back. The changed method must have the new layout, and every other one its old layout.
void verifyWritten(std::string_view head, const Program& before, const Method& changed, const NewLayout& layout) {
    const Program after = readProgram(head, {});
    for (std::size_t index = 0; index < before.methods.size(); ++index) {
        const Method& old = before.methods[index];
        const Method& written = after.methods[index];
        const bool isChanged = &old == &changed;
        bool holds = true;
        for (std::size_t arena = 0; arena < old.arenas.size(); ++arena)
            holds =
                holds && written.arenas[arena].size == (isChanged ? layout.arenaSizes[arena] : old.arenas[arena].size);
        for (const StoredId id : old.tensors.ids()) {
            std::optional<Place> expected = old.tensors[id].place;
            if (expected && isChanged) expected->offset = layout.offsets[id];
            holds = holds && written.tensors[id].place == expected;
        }
        if (!holds)
            reject("method {} shares tables with others, so its plan cannot be changed alone", inQuotes(old.name));
    }
}

// Only the user's own constraints may make the arenas larger than they are.
std::string describeGain(const Method& method, const Translation& own, const Solution& solution,
                         const NewLayout& layout) {
    Bytes before = 0;
    for (const StoredArena& arena : method.arenas) before += arena.size;
    const Bytes after = std::reduce(layout.arenaSizes.begin(), layout.arenaSizes.end());
    const Document& planned = solution.problem().document;
    const Document& imported = own.import.document;
    const bool isConstrained = planned.options.ioInForce() == IoMode::Kept || planned.tensors != imported.tensors ||
                               planned.options.alignment != imported.options.alignment;
    if (after > before && !isConstrained && own.import.contradictions.empty())
        reject("this plan needs {}, and the program as it is only {}; plan with auto", formatExactBytes(after),
               formatExactBytes(before));
    std::string text =
        fmt::format("method {} needs arenas of {} in all", inQuotes(method.name), formatExactBytes(after));
    text += after == before ? ", as before" : ", where it needed " + formatExactBytes(before);
    if (!solution.planner().traits.searches && !solution.meetsBound()) text += "; auto may need less";
    if (!own.shared.owners.empty())
        text +=
            fmt::format("; the state that it shares with {} stays where it was", listedInQuotes(own.shared.methods));
    return text;
}

BuiltFile withPlanInside(const std::shared_ptr<const FileBytes>& file, const Solution& solution) {
    const Document& planned = solution.problem().document;
    const Program program = readProgram(file->bytes(), {});
    const auto method = std::ranges::find(program.methods, planned.options.method, &Method::name);
    if (method == program.methods.end()) rejectOtherProgram("it lacks the method");
    const Translation own = translate(program, *method);
    if (const std::string& caveat = own.import.document.replanningCaveat; !caveat.empty())
        reject("a new plan of method {} is not safe, since {}", inQuotes(method->name), caveat);
    if (const Solution recorded = recordedPlanOf(own.import.document); !recorded.faults().empty())
        reject("the program's own plan overlaps tensors, and its kernels may rely on that: {}",
               recorded.describeFaults(1).front());
    requireSameGraph(own.import.document, planned);
    requireWholeMethod(own.import.document.options, planned.options);
    orReject(checkDeployable(solution));

    const NewLayout layout = LayoutBuilder(*method, own, solution).build();
    if (const std::string fault = firstFaultOf(*method, own, layout); !fault.empty())
        reject("in ExecuTorch, {}", fault);
    PatchedProgram patched = withLayout(file->bytes(), program, *method, layout);
    verifyWritten(patched.head, program, *method, layout);
    return {.content = std::move(patched.head),
            .warnings = {describeGain(*method, own, solution, layout)},
            .original = file,
            .restStart = patched.restStart};
}

}  // namespace
}  // namespace executorch

Result<BuiltFile> buildPlannedExecuTorch(const Solution& solution) {
    const std::string& path = solution.problem().document.path;
    auto file = FileBytes::open(path);
    if (!path.empty() && !file) return fail(file.error().within(displayPath(path)));
    if (!file || !isExecuTorch(file->bytes()))
        return fail("the plan goes into a copy of the program, so the input must be the .pte file itself");
    try {
        return executorch::withPlanInside(std::make_shared<const FileBytes>(std::move(*file)), solution);
    } catch (const ReadError& thrown) {
        return fail(thrown.error());
    }
}

}  // namespace stowage
