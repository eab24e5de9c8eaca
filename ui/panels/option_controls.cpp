#include "ui/panels/option_controls.h"

#include "core/plan/option_text.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"
#include "ui/panels/part_box.h"
#include "ui/panels/planner_summaries.h"
#include "ui/panels/reuse_box.h"
#include "ui/panels/target_box.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QShortcut>
#include <QToolButton>

namespace stowage::ui {
namespace {

void fillRangeMenu(QMenu& menu, Workbench& bench) {
    constexpr std::size_t mostInRow = 24;
    const auto add = [&](const QString& text, std::optional<Lifetime> steps) {
        QAction* action = menu.addAction(plainMenuText(text), &menu,
                                         [&bench, steps] { std::ignore = bench.session.chooseSteps(steps); });
        action->setCheckable(true);
        action->setChecked(steps == bench.session.document().options.steps);
    };
    menu.clear();
    add(u"All steps"_s, std::nullopt);
    if (!bench.planJob.scene()) return;
    for (const std::vector<Annotation>& row : bench.planJob.scene()->annotationRows()) {
        menu.addSeparator();
        for (const auto& [name, steps] : std::span(row).first(std::min(row.size(), mostInRow)))
            add(uiText("{}, {}", name.substr(0, 60), formatSteps(steps)), steps);
    }
}

QComboBox* makeDeviceBox(Workbench& bench) {
    QComboBox* box = makeComboBox(u"Device"_s);
    const auto show = [&bench, box] {
        const Document& document = bench.session.document();
        const std::vector<TracedDevice>& devices = document.trace->devices;
        box->clear();
        if (devices.size() > 1) box->addItem(u"all"_s);
        for (const TracedDevice& device : devices) {
            box->addItem(uiText("{}{}", device.pool, device.failures.empty() ? "" : " · OOM"),
                         QString::fromStdString(device.pool));
            if (device.pool == document.options.pool) box->setCurrentIndex(box->count() - 1);
        }
        box->setEnabled(box->count() > 1);
    };
    QObject::connect(&bench.session, &Session::opened, box, show);
    QObject::connect(&bench.session, &Session::changed, box, show, Qt::QueuedConnection);
    QObject::connect(box, &QComboBox::activated, box, [&bench, box] {
        Options options = bench.session.document().options;
        const QVariant pool = box->currentData();
        options.pool = pool.isValid() ? std::optional(pool.toString().toStdString()) : std::nullopt;
        std::ignore = bench.session.perform(u"Choose Device"_s, {.options = std::move(options)});
    });
    return box;
}

// Makes a field for the range of a trace that is planned, and a menu of the iterations and annotations.
QWidget* makeRangeControl(Workbench& bench, const std::function<void()>& finished) {
    auto* field = new ValueEdit(u"Range of steps"_s, [&bench](const QString& text) {
        if (text.trimmed().isEmpty()) return bench.session.chooseSteps(std::nullopt);
        return parseStepRange(text.toStdString()).and_then([&](Lifetime steps) {
            return bench.session.chooseSteps(steps);
        });
    });
    field->setPlaceholderText(u"all"_s);
    field->setMinimumWidth(60);
    field->setMaximumWidth(88);
    const auto show = [&bench, field] {
        const auto& steps = bench.session.document().options.steps;
        field->setValue(steps ? uiText("{}:{}", steps->first, steps->last == maxStep ? "" : std::to_string(steps->last))
                              : QString());
    };
    bench.session.watch(field, show);
    QObject::connect(field, &ValueEdit::finished, field, finished);

    auto* menu = new QMenu(field);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [&bench, menu] { fillRangeMenu(*menu, bench); });
    QToolButton* button = makeMenuButton(u"Iterations"_s, menu);
    button->setAccessibleName(u"Iterations"_s);
    button->setIcon(QIcon(u":/icons/chevron-down.svg"_s));
    button->setIconSize({10, 10});

    auto* control = new QWidget;
    control->setFocusPolicy(field->focusPolicy());
    control->setFocusProxy(field);
    control->setLayout(makeRow({field, button}, {.spacing = 2}));
    return control;
}

}  // namespace

QComboBox* makePlannerBox(Workbench& bench) {
    QComboBox* box = makeComboBox(u"Planner"_s);
    for (const Planner& planner : planners()) box->addItem(uiText(planner.title));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContentsOnFirstShow);
    showPlannerSummariesIn(*box);
    QObject::connect(box, &QComboBox::activated, box,
                     [&bench](int row) { bench.session.choosePlanner(bench.planJob.summaries()[row].planner->id); });
    QObject::connect(&bench.planJob, &PlanJob::summariesChanged, box, [&bench, box] {
        const auto& summaries = bench.planJob.summaries();
        box->setEnabled(!summaries.empty());
        const auto isMissing = [box](const PlannerSummary& summary) {
            return box->findText(uiText(summary.planner->title)) < 0;
        };
        if (!summaries.empty() &&
            (box->count() != std::ssize(summaries) || std::ranges::any_of(summaries, isMissing))) {
            box->clear();
            for (const auto& summary : summaries) box->addItem(uiText(summary.planner->title));
        }
        if (const Planner* chosen = bench.planJob.chosen()) box->setCurrentText(uiText(chosen->title));
    });
    box->setEnabled(false);
    return box;
}

OptionControls::OptionControls(Workbench& bench)
    : m_bench(bench),
      m_layout(new QHBoxLayout(this)),
      m_rareOptions(makeWidget(makeRow({Stretch()}, {.spacing = 12}))),
      m_more(makeButton(u"Options"_s, u"Alignment, reserve and other options"_s, [this] { showRows(); })) {
    m_layout->setContentsMargins({});
    m_layout->setSpacing(7);
    m_planner = makePlannerBox(bench);
    m_planner->setMinimumWidth(120);
    m_layout->addWidget(m_planner);
    for (const OptionSpec& spec : optionTable()) {
        if (spec.toolbar) addRow(spec);
    }
    m_more->defaultAction()->setCheckable(true);
    m_more->setAccessibleName(u"Options"_s);
    m_layout->addWidget(m_more);
    connect(&bench.session, &Session::opened, this, &OptionControls::findWhatApplies);
    connect(&bench.session, &Session::changed, this, [this] {
        if (capabilitiesOf(m_bench.session.document()) != m_capabilities) findWhatApplies();
    });
    connect(&bench.appearance, &Appearance::changed, this, &OptionControls::showRows);
    m_bench.session.watch(this, [this] { showRows(); });
    showRows();
}

void OptionControls::addRow(const OptionSpec& spec) {
    QWidget* control = makeControl(spec);
    QLabel* caption = makeLabel(uiText(spec.toolbar->label), u"muted"_s);
    caption->setBuddy(control);
    Row row{&spec, makeWidget(makeRow({caption, control}, {.spacing = 5})), control};
    row.labelled->setToolTip(uiText(spec.toolbar->tooltip));
    (spec.toolbar->isRare ? m_rareOptions->layout() : m_layout)->addWidget(row.labelled);
    if (spec.toolbar->isRare) {
        row.shortcut = new QShortcut(QKeySequence::mnemonic(caption->text()), this, [this, control] {
            m_more->click();
            control->setFocus(Qt::ShortcutFocusReason);
        });
    }
    m_rows.push_back(row);
}

void OptionControls::chooseTarget() {
    auto* box = findChild<TargetBox*>();
    box->setFocus();
    box->showPopup();
}

// Some options have controls that do more than set a value. Any other gets a plain one, by its type.
QWidget* OptionControls::makeControl(const OptionSpec& spec) {
    if (spec.key == "reuse") return new ReuseBox(m_bench);
    if (spec.key == "target") return new TargetBox(m_bench);
    if (spec.flag == "method" || spec.flag == "module") return makePartBox(m_bench, spec);
    if (spec.key == "pool") return makeDeviceBox(m_bench);
    if (spec.key == "step_range") return makeRangeControl(m_bench, [this] { Q_EMIT finished(); });
    if (const auto* choice = std::get_if<ChoiceOption>(&spec.type)) return makeChoiceBox(spec, *choice);
    return makeTextField(spec);
}

QWidget* OptionControls::makeTextField(const OptionSpec& spec) {
    auto* field =
        new ValueEdit(uiText(spec.toolbar->name), [this, &spec](const QString& text) { return change(spec, text); });
    field->setPlaceholderText(u"none"_s);
    const int width = spec.toolbar->width;
    field->setMinimumWidth(width);  // Large text gets more only where there is room.
    const auto fitText = [=, this] { field->setMaximumWidth(m_bench.theme().scaled(width)); };
    connect(&m_bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    connect(field, &ValueEdit::finished, this, &OptionControls::finished);
    m_bench.session.watch(this, [this, field, &spec] { field->setValue(textOf(spec)); });
    return field;
}

QWidget* OptionControls::makeChoiceBox(const OptionSpec& spec, const ChoiceOption& choice) {
    QComboBox* box = makeComboBox(uiText(spec.toolbar->name));
    for (const std::string_view word : choice.words) box->addItem(uiText(word));
    const auto showValue = [this, box, &spec] { box->setCurrentIndex(box->findText(textOf(spec))); };
    connect(box, &QComboBox::textActivated, this, [this, box, &spec, showValue](const QString& word) {
        if (const Status done = change(spec, word); !done) showRefusalAt(box, box->rect().center(), done.error());
        showValue();
    });
    m_bench.session.watch(this, showValue);
    return box;
}

void OptionControls::showRows() {
    const Document& document = m_bench.session.document();
    // Large text leaves no room for the planner's control. The list of planners does the same job.
    std::vector<std::pair<QWidget*, bool>> wanted{{m_planner, !m_bench.appearance.hasLargeText()},
                                                  {m_rareOptions, m_more->isChecked()}};
    int rareInUse = 0;
    for (const Row& row : m_rows) {
        const ToolbarControl& control = *row.spec->toolbar;
        const bool isShown = row.applies && (!control.isShown || control.isShown(document));
        wanted.emplace_back(row.labelled, isShown);
        if (!control.isRare) continue;
        row.shortcut->setEnabled(isShown && !m_more->isChecked());
        rareInUse += isShown && isSet(*row.spec, document.options) ? 1 : 0;
    }
    m_more->defaultAction()->setText(rareInUse > 0 ? uiText("Options · {}", rareInUse) : u"Options"_s);
    // Hiding comes first, so that the window does not grow to hold both sets of controls.
    std::ranges::stable_sort(wanted, {}, [](const auto& entry) { return entry.second; });
    for (const auto& [widget, isShown] : wanted) widget->setVisible(isShown);
}

void OptionControls::findWhatApplies() {
    m_capabilities = capabilitiesOf(m_bench.session.document());
    for (Row& row : m_rows)
        row.applies = !row.spec->toolbar->applies || row.spec->toolbar->applies(m_bench.session.document());
}

QString OptionControls::textOf(const OptionSpec& spec) const {
    return uiText(fieldTextOf(spec, m_bench.session.document().options));
}

Status OptionControls::change(const OptionSpec& spec, const QString& text) {
    Options options = m_bench.session.document().options;
    if (Status parsed = parseFieldText(spec, text.toStdString(), options); !parsed) return parsed;
    return m_bench.session.perform(uiText("Change {}", spec.toolbar->name), {.options = options});
}

}  // namespace stowage::ui
