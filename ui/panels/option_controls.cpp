#include "ui/panels/option_controls.h"

#include "core/base/typed_number.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"
#include "ui/panels/reuse_box.h"
#include "ui/panels/trace_controls.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {
namespace {

QString textOf(const PoolSizes& sizes) {
    QStringList parts;
    for (const auto& [pool, size] : sizes)
        parts << shown("{}{}", pool == allPools ? "" : pool + '=', formatBytesLosslessly(size));
    return parts.join(u"; "_s);
}

Status parse(const QString& text, PoolSizes& sizes) {
    sizes.clear();
    return text.trimmed().isEmpty() ? Status{} : parsePoolSizes(text.toStdString(), sizes);
}

}  // namespace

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
    QWidget* planner = makePlannerBox(bench);
    m_layout->addWidget(planner);
    QWidget* reuse =
        addLabelled(u"Re&use"_s, new ReuseBox(bench),
                    u"Which bytes the runtime lets operators share. Open it to see what each level saves"_s);
    addField(
        u"&Align"_s, u"Every size is rounded up to a multiple of this"_s, 54,
        [](const Options& options) { return shown(formatBytesLosslessly(options.alignmentInForce())); },
        [](Options& options, const QString& text) {
            return parseSize(text.toStdString()).map([&](Bytes bytes) { options.alignment = bytes; });
        });
    addField(
        u"&Capacity"_s, u"The budget, such as 96 KiB; or for each pool, as in gpu=2 GiB; cpu=1 MiB"_s, 80,
        [](const Options& options) { return textOf(options.capacity); },
        [](Options& options, const QString& text) { return parse(text, options.capacity); });
    addField(
        u"&Reserve"_s, u"Counts against the capacity: kernel scratch and whatever else the plan excludes"_s, 70,
        [](const Options& options) { return textOf(options.reserve); },
        [](Options& options, const QString& text) { return parse(text, options.reserve); });
    QWidget* io = addIoMode();

    // A trace has no operators, and what it has instead takes their room.
    QWidget* device = addLabelled(u"&Device"_s, makeDeviceBox(bench), u"Which device's memory is shown and planned"_s);
    QWidget* range =
        addLabelled(u"&Steps"_s, makeRangeControl(bench, [this] { Q_EMIT finished(); }),
                    u"Plan just these steps, such as 100:250. Or Shift+drag in the curve below the plan"_s);
    const auto offer = [=, this] {
        const Document& document = m_bench.session.document();
        const bool traced = !document.trace->empty();
        const bool ranged = traced || document.options.steps;
        // With large text there is no room for the planner either, and the list of planners does the same.
        const std::array wanted{std::pair{planner, !traced && !m_bench.appearance.hasLargeText()},
                                std::pair{reuse, !ranged}, std::pair{io, !ranged}, std::pair{device, traced},
                                std::pair{range, ranged}};
        for (const bool visible : {false, true}) {  // Hiding comes first, lest the window grow.
            for (const auto& [control, shows] : wanted) {
                if (shows == visible) control->setVisible(visible);
            }
        }
    };
    connect(&bench.session, &Session::opened, this, [this] {
        for (ValueEdit* field : findChildren<ValueEdit*>()) field->revert();
    });
    connect(&bench.appearance, &Appearance::changed, this, offer);
    whenDocumentChanges(offer);
    offer();
}

QWidget* OptionControls::addLabelled(const QString& label, QWidget* control, const QString& help) {
    auto* pair = new QWidget;
    pair->setToolTip(help);
    auto* layout = new QHBoxLayout(pair);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    QLabel* caption = makeLabel(label, u"muted"_s);
    caption->setBuddy(control);
    layout->addWidget(caption);
    layout->addWidget(control);
    m_layout->addWidget(pair);
    return pair;
}

void OptionControls::addField(const QString& label, const QString& help, int width, const Read& read,
                              const Write& write) {
    const QString name = QString(label).remove(u'&');
    auto* field = new ValueEdit(name, [=, this](const QString& text) {
        return change(u"Change "_s + name, [&](Options& options) { return write(options, text); });
    });
    field->setPlaceholderText(u"none"_s);
    field->setMinimumWidth(width);  // Large text gets more only where there is room.
    const auto fitText = [=, this] { field->setMaximumWidth(m_bench.theme().scaled(width)); };
    connect(&m_bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    connect(field, &ValueEdit::finished, this, &OptionControls::finished);
    whenDocumentChanges([=, this] { field->setValue(read(m_bench.session.document().options)); });
    addLabelled(label, field, help);
}

QWidget* OptionControls::addIoMode() {
    QComboBox* box = makeComboBox(u"Inputs and outputs"_s);
    for (const std::string_view word : ioModeWords.words) box->addItem(shown(word));
    const auto showMode = [=, this] {
        box->setCurrentIndex(static_cast<int>(m_bench.session.document().options.ioInForce()));
    };
    connect(box, &QComboBox::activated, this, [=, this](int row) {
        const Status done = change(u"Change Inputs and Outputs"_s, [row](Options& options) {
            options.io = static_cast<IoMode>(row);
            return Status{};
        });
        if (!done) showRefusalAt(box, box->rect().center(), done.error());
        showMode();
    });
    whenDocumentChanges(showMode);
    connect(&m_bench.session, &Session::opened, box, [=, this] {
        bool hasIo = false;
        for (const Tensor& tensor : m_bench.session.document().tensors)
            hasIo = hasIo || tensor.role == Role::Input || tensor.role == Role::Output;
        box->setEnabled(hasIo);
    });
    return addLabelled(
        u"&I/O"_s, box,
        u"The graph's inputs and outputs: planned like any tensor, kept live throughout, or outside the arena"_s);
}

Status OptionControls::change(const QString& title, const std::function<Status(Options&)>& write) {
    Options options = m_bench.session.document().options;
    return write(options).and_then([&] { return m_bench.session.perform(title, {.options = options}); });
}

void OptionControls::whenDocumentChanges(const std::function<void()>& show) {
    connect(&m_bench.session, &Session::opened, this, show);
    connect(&m_bench.session, &Session::changed, this, show);
}

}  // namespace stowage::ui
