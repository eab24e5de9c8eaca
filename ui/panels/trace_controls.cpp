#include "ui/panels/trace_controls.h"

#include "ui/look/strings.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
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
    if (!bench.planning.scene()) return;
    for (const std::vector<Annotation>& row : bench.planning.scene()->annotationRows()) {
        menu.addSeparator();
        for (const auto& [name, steps] : std::span(row).first(std::min(row.size(), mostInRow)))
            add(shown("{}, {}", name.substr(0, 60), formatSteps(steps)), steps);
    }
}

}  // namespace

QComboBox* makeDeviceBox(Workbench& bench) {
    QComboBox* box = makeComboBox(u"Device"_s);
    const auto show = [&bench, box] {
        const Document& document = bench.session.document();
        const std::vector<TracedDevice>& devices = document.trace->devices;
        box->clear();
        if (devices.size() > 1) box->addItem(u"all"_s);
        for (const TracedDevice& device : devices) {
            box->addItem(shown("{}{}", device.pool, device.failures.empty() ? "" : " · OOM"),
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

QWidget* makeRangeControl(Workbench& bench, const std::function<void()>& finished) {
    auto* field = new ValueEdit(u"Range of steps"_s, [&bench](const QString& text) {
        if (text.trimmed().isEmpty()) return bench.session.chooseSteps(std::nullopt);
        return parseStepRange(text.toStdString()).and_then([&](Lifetime steps) {
            return bench.session.chooseSteps(steps);
        });
    });
    field->setPlaceholderText(u"all"_s);
    field->setMinimumWidth(60);
    field->setMaximumWidth(110);
    const auto show = [&bench, field] {
        const auto& steps = bench.session.document().options.steps;
        field->setValue(steps ? shown("{}:{}", steps->first, steps->last == maxStep ? "" : std::to_string(steps->last))
                              : QString());
    };
    QObject::connect(&bench.session, &Session::opened, field, show);
    QObject::connect(&bench.session, &Session::changed, field, show);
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
    auto* layout = new QHBoxLayout(control);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(field);
    layout->addWidget(button);
    return control;
}

}  // namespace stowage::ui
