#include "core/model/graph_edits.h"
#include "ui/canvas/paint_helpers.h"
#include "ui/graph/graph_canvas.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"

#include <QMenu>

namespace stowage::ui {
namespace {

class ConnectGesture final : public Gesture {
public:
    ConnectGesture(QPointF from, QColor ink, std::function<void(QPointF)> drop)
        : m_line(from, from), m_ink(ink), m_drop(std::move(drop)) {}

    void move(QPointF position) override { m_line.setP2(position); }
    void release() override { m_drop(m_line.p2()); }
    Qt::CursorShape cursor() const override { return Qt::CrossCursor; }
    void paint(QPainter& painter) const override {
        painter.setPen(QPen(m_ink, 2, Qt::DashLine));
        painter.drawLine(m_line);
    }

private:
    QLineF m_line;
    QColor m_ink;
    std::function<void(QPointF)> m_drop;
};

void addReason(QMenu& menu, const Error& error) {
    menu.addAction(plainMenuText(asSentence(uiText(error.message))))->setEnabled(false);
}

}  // namespace

Status GraphCanvas::build(const QString& title, Result<Edit> edit) {
    if (!edit) return fail(edit.error());
    return bench().session.perform(title, std::move(*edit)).map([this] { Q_EMIT built(); });
}

Result<OpId> GraphCanvas::editableOp() const {
    if (const Status editable = checkGraphIsEditable(bench().session.document()); !editable)
        return fail(editable.error());
    if (!m_op || m_graph.foldedAt(*m_op)) return fail("select an operator first");
    if (!bench().planJob.sceneIsCurrent()) return fail("the plan is still catching up with the last change");
    return m_graph.wholeOp(*m_op);
}

std::unique_ptr<Gesture> GraphCanvas::makeConnectGesture(OpId from) {
    const auto drop = [this, from](QPointF position) {
        const GraphPart part = partUnder(position);
        const auto* to = std::get_if<OpId>(&part);
        const std::vector<TensorId>& results = m_graph.scene->problem().graph.ops[from].outputs;
        if (!to || results.empty() || !bench().planJob.sceneIsCurrent()) return;
        const Status done = build(u"Connect"_s, connectionOf(bench().session.document(), results.front(), *to));
        if (!done) showRefusalAt(this, position.toPoint(), done.error());
    };
    return std::make_unique<ConnectGesture>(toQRect(parts().boxOf(from)).center(), bench().theme().accentText, drop);
}

void GraphCanvas::addOperatorChoices(QMenu& menu) {
    const Document& document = bench().session.document();
    if (const Status editable = checkGraphIsEditable(document); !editable) {
        addReason(menu, editable.error());
        return;
    }
    std::vector<TensorId> inputs;
    for (const Origin origin : selection().all()) {
        if (origin.tensor()) inputs.push_back(*origin.tensor());
    }
    for (const OpType& type : opTypes()) {
        addCommand(menu, uiText(type.name), [this, &document, &type, inputs] {
            return build(u"Add Operator"_s, additionOfOp(document, type, inputs)).map([&] {
                selection().set({static_cast<TensorId>(document.tensors.size() - 1)});
            });
        });
    }
}

void GraphCanvas::addInputChoices(QMenu& menu) {
    constexpr std::size_t mostOffered = 24;
    const Result<OpId> op = editableOp();
    if (!op) {
        addReason(menu, op.error());
        return;
    }
    const Document& document = bench().session.document();
    std::vector<TensorId> earlier;
    for (const TensorId id : document.tensors.ids()) {
        if (document.tensors[id].role == Role::Input) earlier.push_back(id);
    }
    for (Step step = 0; step < stepOf(*op); ++step)
        std::ranges::copy(opAt(document, step)->outputs, std::back_inserter(earlier));
    for (const TensorId tensor : std::span(earlier).last(std::min(earlier.size(), mostOffered))) {
        addCommand(menu, plainMenuText(uiText(document.tensors[tensor].name)), [this, &document, tensor, op = *op] {
            return build(u"Connect"_s, connectionOf(document, tensor, op));
        });
        menu.actions().back()->setCheckable(true);
        menu.actions().back()->setChecked(std::ranges::count(document.ops[*op].inputs, tensor) > 0);
    }
}

void GraphCanvas::addTypeChoices(QMenu& menu) {
    const Result<OpId> op = editableOp();
    if (!op) {
        addReason(menu, op.error());
        return;
    }
    const Document& document = bench().session.document();
    for (const OpType& type : opTypes()) {
        addCommand(menu, uiText(type.name), [this, &document, &type, op = *op] {
            return build(u"Change Type"_s, retypingOf(document, op, type));
        });
        menu.actions().back()->setCheckable(true);
        menu.actions().back()->setChecked(document.ops[*op].type == type.name);
    }
}

void GraphCanvas::deleteCurrentOp() {
    const Status done = editableOp().and_then(
        [this](OpId op) { return build(u"Delete Operator"_s, removalOfOp(bench().session.document(), op)); });
    if (!done) showRefusalAt(this, rect().center(), done.error());
}

void GraphCanvas::fillMenu(QMenu& menu, QPointF position) {
    if (!std::holds_alternative<std::monostate>(partUnder(position)))
        click({.position = position, .button = Qt::RightButton});
    if (m_op && m_graph.foldedAt(*m_op))
        menu.addAction(u"&Unfold"_s, this, [this, op = *m_op] { Q_EMIT unfoldRequested(op); });
    if (m_op && !m_graph.foldedAt(*m_op)) addMoveCommands(menu, m_graph.wholeOp(*m_op));
    if (!checkGraphIsEditable(bench().session.document())) return;
    addOperatorChoices(*menu.addMenu(u"&Add Operator"_s));
    if (!editableOp()) return;
    addInputChoices(*menu.addMenu(u"&Inputs"_s));
    addTypeChoices(*menu.addMenu(u"&Type"_s));
    menu.addAction(u"&Delete the Operator"_s, this, &GraphCanvas::deleteCurrentOp);
}

}  // namespace stowage::ui
