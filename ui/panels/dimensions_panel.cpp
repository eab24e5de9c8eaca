#include "ui/panels/dimensions_panel.h"

#include "core/base/typed_number.h"
#include "core/model/sizing.h"
#include "ui/document/size_edits.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QScrollArea>

namespace stowage::ui {
namespace {

constexpr int fieldHeight = 25;

// Steps its number by the arrow keys and the wheel.
class SteppingEdit : public ValueEdit {
public:
    using ValueEdit::ValueEdit;

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            step(event->key() == Qt::Key_Up, event->modifiers());
        } else {
            ValueEdit::keyPressEvent(event);
        }
    }

    void wheelEvent(QWheelEvent* event) override {
        constexpr int notch = 120;
        // Some systems turn the wheel sideways while Shift is held, and a touchpad sends parts of a notch.
        m_turn += event->angleDelta().y() + event->angleDelta().x();
        if (std::abs(m_turn) >= notch) step(std::exchange(m_turn, 0) > 0, event->modifiers());
    }

private:
    void step(bool up, Qt::KeyboardModifiers modifiers) {
        if (isReadOnly()) return;
        const auto value = parseWholeNumber(text().isEmpty() ? "1" : text().toStdString());
        if (!value) {
            showRefusalAt(this, {0, height() - 12}, {"only a number can be stepped"});
            return;
        }
        const std::int64_t now = std::clamp<std::int64_t>(*value, 0, maxBytes / 2);
        const bool leaps = modifiers.testFlag(Qt::ShiftModifier) && now > 1;
        const std::int64_t larger = leaps ? now * 2 : now + 1;
        const std::int64_t smaller = leaps ? now / 2 : std::max<std::int64_t>(now - 1, 0);
        setText(QString::number(up ? larger : smaller));
        setModified(true);
        std::ignore = offer();
    }

    int m_turn = 0;
};

}  // namespace

DimensionsPanel::DimensionsPanel(Workbench& bench)
    : m_bench(bench),
      m_state(makeLabel({}, u"muted"_s)),
      m_whyFixed(makeLabel(u"To change them, open the model itself."_s, u"muted"_s)),
      m_area(new QScrollArea) {
    setAccessibleName(u"Dimensions"_s);
    m_whyFixed->setWordWrap(true);
    m_area->setWidgetResizable(true);
    m_area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_area->setFocusPolicy(Qt::NoFocus);
    auto* heading = makeRow({{makeLabel(u"Dimensions"_s, u"heading"_s), 1}, m_state});
    setLayout(makeColumn({heading, m_area, m_whyFixed}, {.margins = {12, 8, 12, 6}, .spacing = 4}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(&bench.session, &Session::opened, this, &DimensionsPanel::makeRows);
    connect(&bench.session, &Session::changed, this, &DimensionsPanel::showValues);
    connect(&bench.appearance, &Appearance::changed, this, &DimensionsPanel::fitRows);
    hide();
}

void DimensionsPanel::edit() {
    if (m_rows.empty()) return;
    ValueEdit* field = std::ranges::min(m_rows, {}, [](const Row& row) { return !row.field->text().isEmpty(); }).field;
    field->setFocus();
    field->selectAll();
}

void DimensionsPanel::makeRows() {
    const Document& document = m_bench.session.document();
    m_rows.clear();
    auto* form = new QWidget;
    setKind(form, u"fields"_s);
    auto* grid = new QGridLayout(form);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(1, 1);
    for (const std::string& name : document.dimensions) {
        auto* field = new SteppingEdit(uiText(name), [this, name](const QString& text) {
            return bindDimension(m_bench.session, name, text.toStdString());
        });
        field->setReadOnly(!capabilitiesOf(document).canResize);
        field->setPlaceholderText(u"unbound: 1"_s);
        field->setMinimumWidth(m_bench.theme().scaled(84));
        if (capabilitiesOf(document).canResize)
            field->setToolTip(
                u"A number, or an expression of the others.\n"
                "Up, Down and the wheel step it; with Shift they double and halve it."_s);
        connect(field, &ValueEdit::finished, this, &DimensionsPanel::finished);
        auto* label = new ElidedLabel({}, Qt::ElideMiddle);
        label->setText(uiText(name));
        const Row& row = m_rows.emplace_back(Row{name, field, makeLabel({}, u"muted"_s)});
        const int line = static_cast<int>(m_rows.size()) - 1;
        grid->addWidget(label, line, 0);
        grid->addLayout(makeRow({{field, 1}, row.result}, {.spacing = 6}), line, 1);
    }
    m_area->setWidget(form);
    m_whyFixed->setHidden(capabilitiesOf(document).canResize);
    setHidden(m_rows.empty());
    fitRows();
    showValues();
}

void DimensionsPanel::showValues() {
    const Document& document = m_bench.session.document();
    const auto values = dimensionValues(document, document.options).value_or(DimensionValues());
    for (const auto& [name, field, result] : m_rows) {
        const auto bound = document.options.dims.find(name);
        const std::string text = bound == document.options.dims.end() ? "" : bound->second;
        field->setValue(uiText(text));
        const bool derived = !text.empty() && !parseWholeNumber(text) && values.contains(name);
        result->setVisible(derived);
        if (derived) result->setText(uiText("= {}", groupDigits(values.at(name))));
    }
    const std::size_t unbound = unboundDimensions(document).size();
    m_state->setText(capabilitiesOf(document).canResize ? QString() : u"as saved"_s);
    if (unbound > 0) m_state->setText(uiText("{} unbound", unbound));
    setKind(m_state, unbound > 0 ? u"bad"_s : u"muted"_s);
    setKind(this, unbound > 0 ? u"warning"_s : u"card"_s);
}

// Half a row shows that there are more.
void DimensionsPanel::fitRows() {
    constexpr double mostRows = 4.5;
    if (m_rows.empty()) return;
    const Theme& theme = m_bench.theme();
    auto* grid = static_cast<QGridLayout*>(m_area->widget()->layout());
    grid->setColumnMinimumWidth(0, theme.scaled(64));
    for (int row = 0; row < grid->rowCount(); ++row) grid->setRowMinimumHeight(row, theme.scaled(fieldHeight));
    m_area->setFixedHeight(qRound(std::min<double>(grid->rowCount(), mostRows) * theme.scaled(fieldHeight)));
}

}  // namespace stowage::ui
