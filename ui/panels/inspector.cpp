#include "ui/panels/inspector.h"

#include "core/torch/call_site.h"
#include "ui/document/size_edits.h"
#include "ui/look/layouts.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QGridLayout>
#include <QPlainTextEdit>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr int labelWidth = 64;

std::vector<Property> totalsOf(const Problem& problem, std::span<const ItemId> items) {
    Bytes size = 0;
    Bytes atPeak = 0;
    Lifetime life = problem.items[items.front()].life;
    for (const ItemId id : items) {
        const Item& item = problem.items[id];
        life = life.joined(item.life);
        if (sharedWith(problem, id)) continue;
        size += item.size;
        const Block& block = problem.blocks[item.block];
        if (block.life.contains(problem.live.peakStep)) atPeak += block.size;
    }
    return {{.label = "Size", .text = formatBytesInFull(size)},
            {.label = "Span", .text = formatSteps(life)},
            {.label = "At peak",
             .text = fmt::format("{} · {}", formatBytes(atPeak), formatPercent(atPeak, problem.live.peak))}};
}

const LeftOut* findLeftOut(const Problem& problem, std::optional<Origin> origin) {
    const auto entry = std::ranges::find(problem.leftOut, origin ? origin->tensor() : std::nullopt, &LeftOut::tensor);
    return entry == problem.leftOut.end() ? nullptr : &*entry;
}

QString kindOf(const Property& property) {
    if (property.kind == Property::Kind::Warning) return u"bad"_s;
    return property.kind == Property::Kind::Op ? u"link"_s : QString();
}

}  // namespace

// Shows a call stack without its C++ frames, and a button that copies all of it.
class StackView : public QWidget {
public:
    StackView() : m_lines(new QPlainTextEdit) {
        m_lines->setAccessibleName(u"Call stack"_s);
        m_lines->setReadOnly(true);
        m_lines->setTabChangesFocus(true);
        m_lines->setLineWrapMode(QPlainTextEdit::NoWrap);
        m_lines->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);

        QToolButton* copy = makeButton(u"Copy"_s, u"Copy the whole stack, with its paths and C++ frames"_s,
                                       [this] { QApplication::clipboard()->setText(m_whole); });
        auto* heading = makeRow({{makeLabel(u"Stack, innermost first"_s, u"muted"_s), 1}, copy});
        setLayout(makeColumn({heading, m_lines}, {.spacing = 3}));
    }

    // Without a stack, the view hides.
    void setStack(const Trace& trace, std::optional<StackId> stack) {
        constexpr int mostLines = 9;
        setVisible(stack.has_value());
        if (!stack) return;
        m_whole = QString::fromStdString(formatStack(trace, *stack, true));
        m_lines->setPlainText(QString::fromStdString(formatStack(trace, *stack, false)).trimmed());
        m_lines->setFixedHeight(std::min(m_lines->blockCount(), mostLines) * m_lines->fontMetrics().lineSpacing() + 26);
    }

private:
    QPlainTextEdit* m_lines;
    QString m_whole;
};

Inspector::Inspector(Workbench& bench)
    : m_bench(bench),
      m_title(new ElidedLabel(u"heading"_s, Qt::ElideMiddle)),
      m_hint(makeWrappingLabel(u"Click a box or a row to see its size, its lifetime and who uses it."_s, u"muted"_s)),
      m_grid(new QGridLayout),
      m_stack(new StackView) {
    setAccessibleName(u"Inspector"_s);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    m_grid->setColumnStretch(1, 1);
    m_grid->setVerticalSpacing(7);
    m_form = makeFields();
    m_given = new ValueEdit(u"Given size"_s, [this](const QString& text) {
        return m_subject ? m_bench.editor.setGivenSize(*m_subject, text) : Status{};
    });
    m_given->setToolTip(u"A size, or a shape such as [1, 100] or int8[1, 100]. The sizes that depend on it follow."_s);
    m_givenLabel = makeLabel(u"Reshape"_s, u"muted"_s);
    connect(m_given, &ValueEdit::finished, this, &Inspector::finished);
    setWidget(makeWidget(makeColumn(
        {m_title, m_hint, m_form, makeRow({m_givenLabel, m_given}, {.spacing = 6}), m_stack, m_grid, Stretch()},
        {.margins = {9, 7, 9, 7}, .spacing = 8})));
    connect(&bench.selection, &Selection::changed, this, &Inspector::refresh);
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &Inspector::refresh);
    refresh();
}

ValueEdit* Inspector::makeField(Field field, const QString& name) {
    auto* edit = new ValueEdit(name, [this, field](const QString& text) {
        return m_subject ? m_bench.editor.setField(*m_subject, field, text) : Status{};
    });
    edit->setMinimumWidth(30);
    connect(edit, &ValueEdit::finished, this, &Inspector::finished);
    return edit;
}

QWidget* Inspector::makeFields() {
    const auto make = [this](Field field, const QString& name) { return m_fields[field] = makeField(field, name); };
    auto* form = new QWidget;
    setKind(form, u"fields"_s);
    auto* grid = new QGridLayout(form);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->addWidget(make(Field::Name, u"Name"_s), 0, 0, 1, 4);
    grid->addWidget(make(Field::Size, u"Size"_s), 1, 1, 1, 3);
    grid->addWidget(make(Field::First, u"First step"_s), 2, 1);
    grid->addWidget(makeLabel(u"to"_s, u"muted"_s), 2, 2);
    grid->addWidget(make(Field::Last, u"Last step"_s), 2, 3);
    m_pinned = new QCheckBox(u"pin"_s, form);
    grid->addLayout(makeRow({make(Field::Pin, u"Offset"_s), m_pinned}), 3, 1, 1, 3);
    for (int row = 1; const QString& label : {u"Size"_s, u"Steps"_s, u"Offset"_s})
        grid->addWidget(makeLabel(label, u"muted"_s), row++, 0);
    m_fields[Field::Name]->setStyleSheet(u"font-weight: 600"_s);
    connect(m_pinned, &QCheckBox::clicked, this, [this] {
        if (const Status done = m_bench.editor.togglePins(); !done) showRefusalAt(m_pinned, {}, done.error());
        refresh();
    });
    return form;
}

void Inspector::edit(Field field) {
    if (m_form->isHidden() && m_given->isHidden()) return;
    ValueEdit* target = m_form->isHidden() ? m_given : m_fields[field];
    target->setFocus();
    target->selectAll();
}

void Inspector::showFields(std::optional<ItemId> item) {
    const ScenePtr& scene = m_bench.planJob.scene();
    m_form->setVisible(item.has_value());
    m_title->setHidden(item.has_value());
    if (!item) return;
    static_cast<QGridLayout*>(m_form->layout())->setColumnMinimumWidth(0, m_bench.theme().scaled(labelWidth));
    const bool pinned = !m_bench.editor.textOf(*m_subject, Field::Pin).isEmpty();
    for (const auto& [field, edit] : m_fields) {
        const bool planned = field == Field::Pin && !pinned;
        edit->setValue(planned ? uiText(formatBytesLosslessly(scene->boxOf(*item).offset))
                               : m_bench.editor.textOf(*m_subject, field));
    }
    m_fields[Field::Size]->setToolTip(uiText(formatBytesInFull(scene->problem().items[*item].size)));
    m_fields[Field::Pin]->setToolTip(
        uiText("{}. Type an offset to pin it there.", formatBytesInFull(scene->boxOf(*item).offset)));
    m_pinned->setChecked(pinned);
}

void Inspector::showGivenSize() {
    const auto tensor = m_subject ? m_subject->tensor() : std::nullopt;
    if (!tensor) {
        m_given->hide();
        m_givenLabel->hide();
        return;
    }
    const Problem& problem = m_bench.planJob.scene()->problem();
    const TensorId id = problem.graph.originalOf(*tensor);
    const bool lacksSize = m_form->isHidden() && takesGivenSize(problem.document, id);
    const bool reshapes = !lacksSize && takesNewShape(problem.document, id);
    m_given->setVisible(lacksSize || reshapes);
    m_given->setPlaceholderText(reshapes ? u"a new shape"_s : u"a size, or a shape: [1, 100]"_s);
    m_given->setValue(givenSizeOf(problem.document, id));
    m_givenLabel->setVisible(reshapes);
    m_givenLabel->setMinimumWidth(m_bench.theme().scaled(labelWidth));
}

// What is half typed was meant for the previous subject.
void Inspector::setSubject(std::optional<Origin> subject) {
    if (std::exchange(m_subject, subject) == subject) return;
    for (ValueEdit* edit : findChildren<ValueEdit*>()) edit->revert();
}

// Several tensors show a stack only if they all have the same one.
void Inspector::showStack(std::span<const ItemId> items) {
    if (items.empty()) {
        m_stack->hide();
        return;
    }
    const Problem& problem = m_bench.planJob.scene()->problem();
    const auto stackOf = [&](ItemId item) {
        const Tensor* tensor = tensorOf(problem, item);
        return tensor ? tensor->details->stack : std::nullopt;
    };
    const bool shared =
        std::ranges::all_of(items, [&](ItemId item) { return stackOf(item) == stackOf(items.front()); });
    m_stack->setStack(*problem.document.trace, shared ? stackOf(items.front()) : std::nullopt);
}

void Inspector::refresh() {
    const ScenePtr& scene = m_bench.planJob.scene();
    const auto items = scene ? m_bench.selection.itemsIn(scene->problem()) : std::vector<ItemId>();
    const LeftOut* leftOut =
        scene && items.empty() ? findLeftOut(scene->problem(), m_bench.selection.current()) : nullptr;
    m_hint->setVisible(items.empty() && !leftOut);
    const auto lone = items.size() == 1 ? std::optional(items.front()) : std::nullopt;
    if (lone) {
        setSubject(scene->problem().items[*lone].origin);
    } else {
        setSubject(leftOut ? std::optional<Origin>(leftOut->tensor) : std::nullopt);
    }
    showFields(lone);
    showGivenSize();
    showStack(items);
    m_grid->setColumnMinimumWidth(0, m_bench.theme().scaled(labelWidth));
    if (leftOut) {
        m_title->setText(uiText(scene->problem().graph.tensors[leftOut->tensor].name));
        showProperties(propertiesOf(scene->problem(), *leftOut));
    } else if (items.empty()) {
        m_title->setText(u"Nothing selected"_s);
        showProperties({});
    } else if (items.size() == 1) {
        std::vector<Property> properties = propertiesOf(*scene, items.front());
        std::erase_if(properties, [](const Property& property) { return property.kind == Property::Kind::Editable; });
        showProperties(properties);
    } else {
        m_title->setText(uiText(counted(items.size(), "tensor")));
        showProperties(totalsOf(scene->problem(), items));
    }
}

void Inspector::showProperties(const std::vector<Property>& properties) {
    while (m_rows.size() < properties.size()) {
        const int row = static_cast<int>(m_rows.size());
        const auto& [label, value] = m_rows.emplace_back(makeLabel({}, u"muted"_s), makeWrappingLabel());
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_grid->addWidget(label, row, 0, Qt::AlignTop);
        m_grid->addWidget(value, row, 1);
    }
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const auto& [label, value] = m_rows[row];
        label->setVisible(row < properties.size());
        value->setVisible(row < properties.size());
        if (row >= properties.size()) continue;
        label->setText(uiText(properties[row].label));
        value->setText(uiText(properties[row].text));
        setKind(value, kindOf(properties[row]));
    }
}

}  // namespace stowage::ui
