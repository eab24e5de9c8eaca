#pragma once

#include "core/order/reorder.h"
#include "ui/document/plan_job.h"
#include "ui/document/selection.h"
#include "ui/document/session.h"

namespace stowage::ui {

enum class Field : std::uint8_t { Name, Size, First, Last, Pin };

// Turns what the user asks for into edits. The canvas, the table and the inspector all come through here, and each
// shows a refusal in its own place.
class Editor : public QObject {
    Q_OBJECT

public:
    Editor(Session& session, Selection& selection, const PlanJob& planJob);

    // Returns the value as it would be typed.
    QString textOf(Origin origin, Field field) const;
    Status setField(Origin origin, Field field, const QString& text);
    // The text is a size or a shape, from which the other sizes are inferred again.
    Status setGivenSize(Origin origin, const QString& text);

    // These two return edits of the committed document, to perform or to preview. Selected workspaces are passed
    // over, since they last as long as their operator.
    Result<Edit> shiftOfSelection(Step first, Step last) const;
    Result<Edit> changeOf(Origin origin, Field field, std::int64_t value) const;

    // The op is one of the problem's, whose steps must still be the document's.
    Result<OpMover> moverOf(const Problem& problem, OpId op) const;

    Status shiftSelection(Step first, Step last);
    Status togglePins();
    Status addTensor(Step first = 0);
    Status duplicateSelection();
    Status removeSelection();

    // Returns the selected tensors as rows for a spreadsheet.
    QString copySelection() const;

    // Rows update the tensors that they name and add the rest. Returns how many of each, in words.
    Result<QString> paste(const QString& text);

private:
    Result<const Problem*> currentProblem() const;
    Result<std::vector<TensorId>> selectedTensors() const;
    Origin originalOf(Origin origin) const;
    Lifetime lifeOf(TensorId id) const;
    Result<Tensor> withLifetime(TensorId id, Lifetime life) const;
    Status performAndSelect(const QString& title, Edit edit, std::vector<Origin> alsoSelected = {});

    Session& m_session;
    Selection& m_selection;
    const PlanJob& m_planJob;
    bool m_idsMatchScene = false;
    mutable Step m_stepsBeforeDrag = 0;  // The number of steps before a drag, whose previews may add some.
};

}  // namespace stowage::ui
