#pragma once

#include "core/order/reorder.h"
#include "ui/document/planning.h"
#include "ui/document/selection.h"
#include "ui/document/session.h"

namespace stowage::ui {

enum class Field : std::uint8_t { Name, Size, First, Last, Pin };

// Turns what the user asks for into edits. The canvas, the table and the inspector all come through here, and each
// shows a refusal in its own place.
class Editor : public QObject {
    Q_OBJECT

public:
    Editor(Session& session, Selection& selection, const Planning& planning);

    // As it would be typed.
    QString textOf(Origin origin, Field field) const;
    Status setField(Origin origin, Field field, const QString& text);

    // These two are edits of the settled document, to perform or to preview. Workspaces in the selection are passed
    // over, since they last as long as their operator.
    Result<Edit> shiftOfSelection(Step first, Step last) const;
    Result<Edit> changeOf(Origin origin, Field field, std::int64_t value) const;

    // The op is one of the problem's, whose steps must still be the document's.
    Result<OpMover> moverOf(const Problem& problem, OpId op) const;

    Status shiftSelection(Step first, Step last);
    Status togglePins();
    Status addTensor();
    Status duplicateSelection();
    Status removeSelection();

    // As rows for a spreadsheet.
    QString copySelection() const;

    // Rows update the tensors that they name and add the rest. Returns how many of each, in words.
    Result<QString> paste(const QString& text);

private:
    Result<const Problem*> problemInStep() const;
    Result<std::vector<TensorId>> selectedTensors() const;
    Origin originalOf(Origin origin) const;
    Lifetime lifeOf(TensorId id) const;
    Result<Tensor> withLifetime(TensorId id, Lifetime life) const;
    Status performAndSelect(const QString& title, Edit edit, std::vector<Origin> alsoSelected = {});

    Session& m_session;
    Selection& m_selection;
    const Planning& m_planning;
    bool m_idsMatchScene = false;
    mutable Step m_settledSteps = 0;  // As before a drag, whose previews may add steps.
};

}  // namespace stowage::ui
