#include "ui/allocator/allocator_controls.h"

#include "core/base/typed_number.h"
#include "ui/allocator/buddy/buddy_controls.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QMenu>
#include <QToolButton>

namespace stowage::ui {

AllocatorControls::AllocatorControls(ScriptSession& script, Session& document)
    : m_script(script),
      m_allocator(makeComboBox(u"Allocator"_s)),
      m_compare(new QMenu(this)),
      m_form(new QFormLayout),
      m_holes(new ValueEdit(u"Holes"_s, std::bind_front(&AllocatorControls::setHoles, this))),
      m_capacity(new ValueEdit(u"Memory"_s, std::bind_front(&AllocatorControls::setCapacity, this))),
      m_conf(new ValueEdit(u"Allocator settings"_s,
                           [this](const QString& text) {
                               return m_script.changeConfig(
                                   [&](AllocatorConfig& config) { config.conf = text.trimmed().toStdString(); });
                           })),
      m_growth(new QCheckBox(u"Allow growth"_s)),
      m_buddy(makeBuddyControls(script, document)) {
    for (const AllocatorType* type : allocatorTypes()) {
        m_allocator->addItem(uiText(type->title));
        m_allocator->setItemData(m_allocator->count() - 1, uiText(type->summary), Qt::ToolTipRole);
    }
    QToolButton* compare = makeMenuButton(u"Compare…"_s, m_compare);
    compare->setToolTip(u"Run up to three more allocators on the same requests, side by side"_s);
    m_holes->setToolTip(u"The free memory at the start, such as 100, 500, 200 KiB"_s);
    m_conf->setToolTip(u"As in PYTORCH_CUDA_ALLOC_CONF, such as expandable_segments:True or max_split_size_mb:128"_s);
    m_conf->setPlaceholderText(u"the defaults"_s);
    m_form->setSpacing(5);
    m_form->addRow(makeLabel(u"Holes"_s, u"muted"_s), m_holes);
    setKind(this, u"fields"_s);
    m_form->addRow(makeLabel(u"Memory"_s, u"muted"_s), m_capacity);
    m_form->addRow(makeLabel(u"Settings"_s, u"muted"_s), m_conf);
    m_form->addRow(m_growth);
    m_form->addRow(m_buddy);
    setLayout(makeColumn({makeRow({{m_allocator, 1}, compare}), m_form}, {.spacing = 5}));
    setFocusProxy(m_allocator);

    connect(m_allocator, &QComboBox::activated, this,
            [this](int row) { showOutcome(m_allocator, m_script.chooseAllocator(*allocatorTypes()[row])); });
    connect(m_growth, &QCheckBox::clicked, this, [this](bool allows) {
        showOutcome(m_growth, m_script.changeConfig([=](AllocatorConfig& config) { config.allowGrowth = allows; }));
    });
    connect(m_compare, &QMenu::aboutToShow, this, &AllocatorControls::fillCompareMenu);
    connect(&script.runJob(), &RunJob::runChanged, this, &AllocatorControls::showSetup);
    showSetup();
}

Status AllocatorControls::setCapacity(const QString& text) {
    std::optional<Bytes> capacity;
    if (!text.trimmed().isEmpty()) {
        const Result<Bytes> size = parseSize(text.toStdString());
        if (!size) return fail(size.error());
        capacity = *size;
    }
    return m_script.changeConfig([&](AllocatorConfig& config) {
        config.capacity = capacity;
        config.holes.clear();
    });
}

Status AllocatorControls::setHoles(const QString& text) {
    return parseHoles(text.toStdString()).and_then([&](const std::vector<Bytes>& holes) -> Status {
        if (holes.empty()) return fail("type the sizes of the holes, such as 100, 500, 200 KiB");
        return m_script.changeConfig([&](AllocatorConfig& config) { config.holes = holes; });
    });
}

void AllocatorControls::fillCompareMenu() {
    const Script& setup = m_script.runJob().setup();
    std::vector<AllocatorConfig> offered;
    for (const AllocatorType* type : allocatorTypes()) offered.push_back({.type = type});
    offered.push_back({.type = &pytorchType, .conf = "expandable_segments:True"});
    for (const AllocatorConfig& config : setup.beside) {
        if (std::ranges::count(offered, titleOf(config), titleOf) == 0) offered.push_back(config);
    }
    m_compare->clear();
    for (const AllocatorConfig& config : offered) {
        const bool isBeside = std::ranges::count(setup.beside, titleOf(config), titleOf) > 0;
        if (!isBeside && titleOf(config) == titleOf(setup.config)) continue;
        QAction* action = m_compare->addAction(plainMenuText(uiText(titleOf(config))), this, [this, config] {
            showOutcome(m_allocator, m_script.toggleBeside(config));
        });
        action->setCheckable(true);
        action->setChecked(isBeside);
        action->setEnabled(isBeside || setup.beside.size() < Script::mostBeside);
    }
}

void AllocatorControls::showSetup() {
    const RunJob& runJob = m_script.runJob();
    const AllocatorConfig& config = runJob.setup().config;
    const AllocatorType& type = *config.type;
    const bool hasHoles = type.takes(AllocatorSetting::Holes) && !runJob.followsDocument();
    m_allocator->setCurrentIndex(
        static_cast<int>(std::ranges::find(allocatorTypes(), &type) - allocatorTypes().begin()));
    m_allocator->setToolTip(uiText(type.summary));
    m_holes->setValue(uiText(formatHoles(config)));
    m_capacity->setValue(config.capacity ? uiText(formatBytesLosslessly(*config.capacity)) : QString());
    m_capacity->setPlaceholderText(runJob.followsDocument() ? u"just enough"_s : u"no limit"_s);
    m_conf->setValue(uiText(config.conf));
    m_growth->setChecked(config.allowGrowth);
    m_form->setRowVisible(m_holes, hasHoles);
    m_form->setRowVisible(m_capacity, !hasHoles && !type.takes(AllocatorSetting::Buddy));
    m_form->setRowVisible(m_conf, type.takes(AllocatorSetting::Conf));
    m_form->setRowVisible(m_growth, type.takes(AllocatorSetting::AllowGrowth));
    m_form->setRowVisible(m_buddy, type.takes(AllocatorSetting::Buddy));
}

void AllocatorControls::showOutcome(QWidget* control, const Status& outcome) {
    if (outcome) return;
    showRefusalAt(control, control->rect().center(), outcome.error());
    showSetup();
}

}  // namespace stowage::ui
