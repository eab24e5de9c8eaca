#include "ui/document/editor.h"

#include "core/base/typed_number.h"
#include "core/io/csv/tensor_rows.h"
#include "core/model/name_table.h"
#include "ui/document/size_edits.h"
#include "ui/look/strings.h"

#include <bit>

namespace stowage::ui {
namespace {

constexpr Keywords<Field, 5> titles{{"Rename", "Resize", "Change Lifetime", "Change Lifetime", "Change Pin"}};

std::optional<Lifetime> neededBy(const Problem& problem, TensorId id) {
    return indexOf(id) < problem.needed.size() ? problem.needed[id] : std::nullopt;
}

Failure stillCatchingUp() {
    return fail("the plan is still catching up with the last change");
}

Failure workspaceIsFixed() {
    return fail("a workspace belongs to its operator; only its size can be changed");
}

// Returns the op as the edit will leave it, and adds it to the edit if it is not there yet.
Op& replacementFor(Edit& edit, const Document& document, OpId id) {
    const auto known = std::ranges::find(edit.replacedOps, id, &std::pair<OpId, Op>::first);
    if (known != edit.replacedOps.end()) return known->second;
    edit.replacedOps.emplace_back(id, document.ops[id]);
    return edit.replacedOps.back().second;
}

}  // namespace

Editor::Editor(Session& session, Selection& selection, const PlanJob& planJob)
    : m_session(session), m_selection(selection), m_planJob(planJob) {
    connect(&session, &Session::renumbered, this, [this] {
        m_idsMatchScene = false;
        m_selection.clear();
    });
    // A workspace is known by its operator's step, and that step now has another operator.
    connect(&session, &Session::opsMoved, this, [this] {
        std::vector<Origin> tensors = m_selection.all();
        std::erase_if(tensors, [](Origin origin) { return !origin.tensor(); });
        m_selection.set(std::move(tensors), m_selection.current());
    });
    connect(&planJob, &PlanJob::sceneChanged, this, [this] {
        if (m_planJob.scene() && !m_planJob.sceneIsCurrent()) return;
        // What was picked from the old picture meanwhile would now mean other tensors.
        if (!std::exchange(m_idsMatchScene, m_planJob.sceneIsCurrent())) m_selection.clear();
    });
}

Result<const Problem*> Editor::currentProblem() const {
    if (!m_idsMatchScene) return stillCatchingUp();
    return &m_planJob.scene()->problem();
}

Result<std::vector<TensorId>> Editor::selectedTensors() const {
    if (const auto problem = currentProblem(); !problem) return fail(problem.error());
    if (m_selection.all().empty()) return fail("nothing is selected");
    std::vector<TensorId> tensors;
    for (const Origin origin : m_selection.all()) {
        const auto tensor = originalOf(origin).tensor();
        if (tensor && indexOf(*tensor) < m_session.committedDocument().tensors.size()) tensors.push_back(*tensor);
    }
    std::ranges::sort(tensors);
    tensors.erase(std::ranges::unique(tensors).begin(), tensors.end());
    if (tensors.empty()) return workspaceIsFixed();
    return tensors;
}

// A copy that the plan has made of a tensor is edited through its original.
Origin Editor::originalOf(Origin origin) const {
    const Problem& problem = m_planJob.scene()->problem();
    const bool isShown = origin.tensor() ? indexOf(*origin.tensor()) < problem.graph.tensors.size()
                                         : indexOf(*origin.workspaceOp()) < problem.graph.ops.size();
    return isShown ? stowage::originalOf(problem, origin) : origin;
}

// What the document states takes precedence, since the scene may be a few edits behind.
Lifetime Editor::lifeOf(TensorId id) const {
    const Problem& problem = m_planJob.scene()->problem();
    const Tensor& tensor = m_session.committedDocument().tensors[id];
    const Lifetime needed = neededBy(problem, id).value_or(Lifetime{});
    const Step first = tensor.first.value_or(needed.first);
    const Step last = tensor.last.value_or(std::max(needed.last, first));
    if (!m_session.isPreviewing()) m_stepsBeforeDrag = problem.steps;
    return {first, last == untilTheEnd ? std::max(m_stepsBeforeDrag - 1, first) : last};
}

// An end that does not move stays as it is written. One that returns to where the ops put it is derived again.
Result<Tensor> Editor::withLifetime(TensorId id, Lifetime life) const {
    const Document& document = m_session.committedDocument();
    Tensor tensor = document.tensors[id];
    if (tensor.role && document.options.ioInForce() == IoMode::Kept)
        return fail("{} is live throughout, since inputs and outputs are kept", inQuotes(tensor.name));
    if (life.first < 0) return fail("{} cannot start before step 0", inQuotes(tensor.name));
    if (life.last < life.first)
        return fail("{} cannot end at step {} when it starts at step {}", inQuotes(tensor.name), life.last, life.first);
    const Problem& problem = m_planJob.scene()->problem();
    const Lifetime needed = neededBy(problem, id).value_or(Lifetime{-1, -1});
    const auto unlessNeeded = [](Step step, Step derived) {
        return step == derived ? std::nullopt : std::optional(step);
    };
    const Lifetime old = lifeOf(id);
    const bool lastFollowsFirst = !neededBy(problem, id) && !tensor.last;
    if (life.first != old.first) tensor.first = unlessNeeded(life.first, needed.first);
    if (life.last != old.last || (lastFollowsFirst && life != old)) tensor.last = unlessNeeded(life.last, needed.last);
    return tensor;
}

QString Editor::textOf(Origin origin, Field field) const {
    const Document& document = m_session.document();
    if (!m_idsMatchScene) return {};
    if (const auto id = originalOf(origin).workspaceOp()) {
        const Op& op = document.ops[*id];
        if (field == Field::Pin) return {};
        if (field == Field::Name) return QString::fromStdString(workspaceName(op));
        return field == Field::Size ? uiText(formatBytesLosslessly(op.workspace))
                                    : QString::number(stepOf(*origin.workspaceOp()));
    }
    const TensorId id = *originalOf(origin).tensor();
    if (field == Field::Size && takesGivenSize(document, id)) return givenSizeOf(document, id);
    const Tensor& tensor = document.tensors[id];
    const Problem& problem = m_planJob.scene()->problem();
    const auto item = findItem(problem, origin);
    const Lifetime life = item ? problem.items[*item].life : Lifetime{};
    switch (field) {
    case Field::Name: return QString::fromStdString(tensor.name);
    case Field::Size: return uiText(formatBytesLosslessly(sizeOf(tensor).value_or(0)));
    case Field::First: return QString::number(life.first);
    case Field::Last: return QString::number(life.last);
    case Field::Pin: break;
    }
    return tensor.pin ? uiText(formatBytesLosslessly(*tensor.pin)) : QString();
}

Result<Edit> Editor::changeOf(Origin origin, Field field, std::int64_t value) const {
    if (const auto problem = currentProblem(); !problem) return fail(problem.error());
    const Document& document = m_session.committedDocument();
    origin = originalOf(origin);
    if (const auto id = origin.workspaceOp()) {
        if (field != Field::Size) return workspaceIsFixed();
        Op op = document.ops[*id];
        op.workspace = value;
        return Edit{.replacedOps = {{*id, std::move(op)}}};
    }
    const TensorId id = *origin.tensor();
    Result<Tensor> tensor = document.tensors[id];
    if (field == Field::Size && value != sizeOf(*tensor)) tensor->size = value;
    if (field == Field::Pin) tensor->pin = value;
    if (field == Field::First) tensor = withLifetime(id, {value, lifeOf(id).last});
    if (field == Field::Last && value == untilTheEnd) tensor->last = value;
    if (field == Field::Last && value != untilTheEnd) tensor = withLifetime(id, {lifeOf(id).first, value});
    return tensor.map([id](const Tensor& changed) { return Edit{.replaced = {{id, changed}}}; });
}

Status Editor::setField(Origin origin, Field field, const QString& text) {
    const auto perform = [&](Edit edit) { return m_session.perform(uiText(titles[field]), std::move(edit)); };
    if (const auto problem = currentProblem(); !problem) return fail(problem.error());
    const Document& document = m_session.document();
    const auto id = originalOf(origin).tensor();
    if (field == Field::Size && id && takesGivenSize(document, *id))
        return giveSize(m_session, *id, text.toStdString());
    const bool unpins = field == Field::Pin && text.trimmed().isEmpty();
    if (field != Field::Name && !unpins) {
        const bool isStep = field == Field::First || field == Field::Last;
        const auto value = isStep ? parseWholeNumber(text.toStdString()) : parseSize(text.toStdString());
        return value.and_then([&](std::int64_t number) { return changeOf(origin, field, number); }).and_then(perform);
    }
    if (!id) return workspaceIsFixed();
    Tensor tensor = document.tensors[*id];
    Options options = document.options;
    if (unpins) {
        tensor.pin.reset();
    } else {
        tensor.name = text.trimmed().toStdString();
        if (auto given = options.sizes.extract(document.tensors[*id].name)) options.sizes[tensor.name] = given.mapped();
    }
    return perform({.replaced = {{*id, std::move(tensor)}}, .options = std::move(options)});
}

Status Editor::setGivenSize(Origin origin, const QString& text) {
    if (const auto problem = currentProblem(); !problem) return fail(problem.error());
    const auto id = originalOf(origin).tensor();
    if (!id) return workspaceIsFixed();
    return giveSize(m_session, *id, text.toStdString());
}

Result<Edit> Editor::shiftOfSelection(Step first, Step last) const {
    return selectedTensors().and_then([&](const std::vector<TensorId>& tensors) -> Result<Edit> {
        Edit edit;
        for (const TensorId id : tensors) {
            const Lifetime life = lifeOf(id);
            auto tensor = withLifetime(id, {life.first + first, life.last + last});
            if (!tensor) return fail(tensor.error());
            edit.replaced.emplace_back(id, std::move(*tensor));
        }
        return edit;
    });
}

Result<OpMover> Editor::moverOf(const Problem& problem, OpId op) const {
    if (!equalButForPlanner(problem.document, m_session.document())) return stillCatchingUp();
    return OpMover::of(m_session.document(), problem.graph.originalOf(op));
}

Status Editor::shiftSelection(Step first, Step last) {
    return shiftOfSelection(first, last).and_then([&](Edit edit) {
        return m_session.perform(uiText(titles[Field::First]), std::move(edit));
    });
}

Status Editor::togglePins() {
    return selectedTensors().and_then([&](const std::vector<TensorId>& tensors) {
        const Document& document = m_session.document();
        const Solution& solution = m_planJob.scene()->solution();
        const bool unpin =
            std::ranges::all_of(tensors, [&](TensorId id) { return document.tensors[id].pin.has_value(); });
        Edit edit;
        for (const TensorId id : tensors) {
            const auto item = findItem(solution.problem(), id);
            if (!item) continue;
            Tensor tensor = document.tensors[id];
            tensor.pin = unpin ? std::nullopt : std::optional(solution.placementOf(*item).offset);
            edit.replaced.emplace_back(id, std::move(tensor));
        }
        return m_session.perform(unpin ? u"Unpin"_s : u"Pin"_s, std::move(edit));
    });
}

Status Editor::performAndSelect(const QString& title, Edit edit, std::vector<Origin> alsoSelected) {
    for (const auto& entry : edit.inserted) alsoSelected.emplace_back(entry.first);
    return m_session.perform(title, std::move(edit)).map([&] { m_selection.set(std::move(alsoSelected)); });
}

Status Editor::addTensor(Step first) {
    return currentProblem().and_then([&](const Problem* problem) {
        const auto meanSize = static_cast<std::uint64_t>(problem->items.empty() ? 4096 : m_planJob.scene()->meanSize());
        const auto size = static_cast<Bytes>(std::bit_floor(meanSize));
        const Tensor tensor{
            .name = "new", .size = size, .first = first, .last = first + 1, .pool = problem->pools.front().id};
        return performAndSelect(u"Add Tensor"_s, additionOf(m_session.document(), {tensor}));
    });
}

// A copy is in no op, so it states its lifetime; and it cannot lie where its original does.
Status Editor::duplicateSelection() {
    return selectedTensors().and_then([&](const std::vector<TensorId>& tensors) {
        std::vector<Tensor> copies;
        for (const TensorId id : tensors) {
            Tensor& copy = copies.emplace_back(m_session.document().tensors[id]);
            copy.first = lifeOf(id).first;
            copy.last = lifeOf(id).last;
            copy.pin = copy.recordedOffset = std::nullopt;
            copy.role.reset();
            copy.details.set(&TensorDetails::declaredIn, std::nullopt);
        }
        return performAndSelect(u"Duplicate"_s, additionOf(m_session.document(), copies));
    });
}

Status Editor::removeSelection() {
    if (const auto problem = currentProblem(); !problem) return fail(problem.error());
    const Document& document = m_session.document();
    Edit edit = removalOf(document, selectedTensors().value_or(std::vector<TensorId>()));
    for (const Origin origin : m_selection.all()) {
        const auto id = originalOf(origin).workspaceOp();
        if (!id || indexOf(*id) >= document.ops.size()) continue;
        replacementFor(edit, document, *id).workspace = 0;
    }
    return performAndSelect(u"Delete"_s, std::move(edit));
}

QString Editor::copySelection() const {
    const ScenePtr& scene = m_planJob.scene();
    return scene ? QString::fromStdString(writeTensorRows(scene->solution(), m_selection.itemsIn(scene->problem())))
                 : QString();
}

Result<QString> Editor::paste(const QString& text) {
    const auto rows = currentProblem().and_then([&](auto) { return readTensorRows(text.toStdString()); });
    if (!rows) return fail(rows.error());
    Document pools{.pools = m_session.document().pools};
    const Document& document = m_session.document();
    const auto names = TensorNames::filled(document.tensors);

    std::vector<Tensor> added;
    std::vector<std::pair<TensorId, Tensor>> updated;
    std::vector<Origin> selected;
    for (const Tensor& row : rows->tensors) {
        const auto id = names.find(row.name);
        Result<Tensor> tensor = id ? document.tensors[*id] : row;
        if (id && row.last == untilTheEnd) {
            tensor->first = row.first;
            tensor->last = row.last;
        } else if (id && Lifetime{*row.first, *row.last} != lifeOf(*id)) {
            tensor = withLifetime(*id, {*row.first, *row.last});
        }
        if (!tensor) return fail(tensor.error());
        if (row.size != sizeOf(*tensor)) tensor->size = row.size;
        if (row.pin) tensor->pin = row.pin;
        if (!id || row.pool != defaultPool) tensor->pool = findOrAddPool(pools, rows->pools[row.pool]);
        if (id) {
            updated.emplace_back(*id, std::move(*tensor));
            selected.emplace_back(*id);
        } else {
            added.push_back(std::move(*tensor));
        }
    }
    QString report = uiText("Pasted: {} added, {} updated.", counted(added.size(), "tensor"), updated.size());
    Edit edit = additionOf(document, added);
    edit.replaced = std::move(updated);
    edit.pools = std::move(pools.pools);
    return performAndSelect(u"Paste"_s, std::move(edit), std::move(selected)).map([&] { return report; });
}

}  // namespace stowage::ui
