#include "ui/panels/option_controls.h"

#include "core/plan/option_text.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"
#include "ui/panels/reuse_box.h"
#include "ui/panels/trace_controls.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {

QComboBox* makePlannerBox(Workbench& bench) {
    QComboBox* box = makeComboBox(u"Planner"_s);
    for (const Planner& planner : planners()) box->addItem(shown(planner.title));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContentsOnFirstShow);
    QObject::connect(box, &QComboBox::activated, box,
                     [&bench](int row) { bench.session.choosePlanner(bench.planning.standings()[row].planner->id); });
    QObject::connect(&bench.planning, &Planning::standingsChanged, box, [&bench, box] {
        const auto& standings = bench.planning.standings();
        box->setEnabled(!standings.empty());
        if (!standings.empty() && box->count() != std::ssize(standings)) {
            box->clear();
            for (const auto& standing : standings) box->addItem(shown(standing.planner->title));
        }
        if (const Planner* chosen = bench.planning.chosen()) box->setCurrentText(shown(chosen->title));
    });
    box->setEnabled(false);
    return box;
}

OptionControls::OptionControls(Workbench& bench) : m_bench(bench), m_layout(new QHBoxLayout(this)) {
    m_layout->setContentsMargins({});
    m_layout->setSpacing(10);
    m_planner = makePlannerBox(bench);
    m_layout->addWidget(m_planner);
    for (const OptionSpec& spec : optionTable()) {
        if (spec.toolbar) addRow(spec);
    }
    connect(&bench.session, &Session::opened, this, [this] {
        for (ValueEdit* field : findChildren<ValueEdit*>()) field->revert();
        enableRows();
    });
    connect(&bench.appearance, &Appearance::changed, this, &OptionControls::showRows);
    whenDocumentChanges([this] { showRows(); });
    showRows();
}

void OptionControls::addRow(const OptionSpec& spec) {
    QWidget* control = makeControl(spec);
    auto* labelled = new QWidget;
    labelled->setToolTip(shown(spec.toolbar->tooltip));
    auto* layout = new QHBoxLayout(labelled);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    QLabel* caption = makeLabel(shown(spec.toolbar->label), u"muted"_s);
    caption->setBuddy(control);
    layout->addWidget(caption);
    layout->addWidget(control);
    m_layout->addWidget(labelled);
    m_rows.push_back({&*spec.toolbar, labelled, control});
}

// Three options have controls that do more than set a value. Any other gets a plain one, by its type.
QWidget* OptionControls::makeControl(const OptionSpec& spec) {
    if (spec.key == "reuse") return new ReuseBox(m_bench);
    if (spec.key == "pool") return makeDeviceBox(m_bench);
    if (spec.key == "step_range") return makeRangeControl(m_bench, [this] { Q_EMIT finished(); });
    if (const auto* choice = std::get_if<ChoiceOption>(&spec.type)) return makeChoiceBox(spec, *choice);
    return makeTextField(spec);
}

QWidget* OptionControls::makeTextField(const OptionSpec& spec) {
    auto* field =
        new ValueEdit(shown(spec.toolbar->name), [this, &spec](const QString& text) { return change(spec, text); });
    field->setPlaceholderText(u"none"_s);
    const int width = spec.toolbar->width;
    field->setMinimumWidth(width);  // Large text gets more only where there is room.
    const auto fitText = [=, this] { field->setMaximumWidth(m_bench.theme().scaled(width)); };
    connect(&m_bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    connect(field, &ValueEdit::finished, this, &OptionControls::finished);
    whenDocumentChanges([this, field, &spec] { field->setValue(textOf(spec)); });
    return field;
}

QWidget* OptionControls::makeChoiceBox(const OptionSpec& spec, const ChoiceOption& choice) {
    QComboBox* box = makeComboBox(shown(spec.toolbar->name));
    for (const std::string_view word : choice.words) box->addItem(shown(word));
    const auto showValue = [this, box, &spec] { box->setCurrentIndex(box->findText(textOf(spec))); };
    connect(box, &QComboBox::textActivated, this, [this, box, &spec, showValue](const QString& word) {
        if (const Status done = change(spec, word); !done) showRefusalAt(box, box->rect().center(), done.error());
        showValue();
    });
    whenDocumentChanges(showValue);
    return box;
}

void OptionControls::showRows() {
    const Document& document = m_bench.session.document();
    // A trace's controls leave no room for the planner's, and nor does large text. The list of planners does the same.
    std::vector<std::pair<QWidget*, bool>> wanted{
        {m_planner, !capabilitiesOf(document).hasTrace && !m_bench.appearance.hasLargeText()}};
    for (const Row& row : m_rows) wanted.emplace_back(row.labelled, !row.spec->isShown || row.spec->isShown(document));
    // Hiding comes first, so that the window does not grow to hold both sets of controls.
    std::ranges::stable_sort(wanted, {}, [](const auto& entry) { return entry.second; });
    for (const auto& [widget, isShown] : wanted) widget->setVisible(isShown);
}

// This may look at every tensor, so it runs when a file is opened and not after each edit.
void OptionControls::enableRows() {
    for (const Row& row : m_rows) {
        if (row.spec->isEnabled) row.control->setEnabled(row.spec->isEnabled(m_bench.session.document()));
    }
}

QString OptionControls::textOf(const OptionSpec& spec) const {
    return shown(fieldTextOf(spec, m_bench.session.document().options));
}

Status OptionControls::change(const OptionSpec& spec, const QString& text) {
    Options options = m_bench.session.document().options;
    if (Status parsed = parseFieldText(spec, text.toStdString(), options); !parsed) return parsed;
    return m_bench.session.perform(shown("Change {}", spec.toolbar->name), {.options = options});
}

void OptionControls::whenDocumentChanges(const std::function<void()>& show) {
    connect(&m_bench.session, &Session::opened, this, show);
    connect(&m_bench.session, &Session::changed, this, show);
}

}  // namespace stowage::ui
