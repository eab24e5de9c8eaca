#include "ui/panels/inspector.h"

#include "ui/look/widgets.h"

#include <QGridLayout>

namespace stowage::ui {
namespace {

constexpr int labelWidth = 64;

std::vector<Fact> totalsOf(const Problem& problem, std::span<const ItemId> items) {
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
             .text = fmt::format("{} · {}", formatBytes(atPeak), formatShare(atPeak, problem.live.peak))}};
}

QString kindOf(const Fact& fact) {
    if (fact.kind == Fact::Kind::Caution) return u"bad"_s;
    return fact.kind == Fact::Kind::Op ? u"link"_s : QString();
}

QLabel* makeWrappingLabel(const QString& text = {}, const QString& kind = {}) {
    QLabel* label = makeLabel(text, kind);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumWidth(1);
    return label;
}

}  // namespace

Inspector::Inspector(Workbench& bench)
    : m_bench(bench),
      m_title(new ElidedLabel(u"heading"_s, Qt::ElideMiddle)),
      m_hint(makeWrappingLabel(u"Click a box or a row to see its size, its lifetime and who uses it."_s, u"muted"_s)),
      m_grid(new QGridLayout) {
    setAccessibleName(u"Inspector"_s);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    m_grid->setColumnStretch(1, 1);
    m_grid->setVerticalSpacing(7);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(9, 7, 9, 7);
    layout->setSpacing(8);
    layout->addWidget(m_title);
    layout->addWidget(m_hint);
    layout->addLayout(m_grid);
    layout->addStretch();
    setWidget(content);
    connect(&bench.selection, &Selection::changed, this, &Inspector::refresh);
    connect(&bench.planning, &Planning::sceneChanged, this, &Inspector::refresh);
    refresh();
}

void Inspector::refresh() {
    const ScenePtr& scene = m_bench.planning.scene();
    const auto items = scene ? m_bench.selection.itemsIn(scene->problem()) : std::vector<ItemId>();
    m_hint->setVisible(items.empty());
    m_grid->setColumnMinimumWidth(0, m_bench.theme().scaled(labelWidth));
    if (items.empty()) {
        m_title->setText(u"Nothing selected"_s);
        showFacts({});
    } else if (items.size() == 1) {
        m_title->setText(shown(nameOf(scene->problem(), items.front())));
        showFacts(factsOf(*scene, items.front()));
    } else {
        m_title->setText(shown(counted(items.size(), "tensor")));
        showFacts(totalsOf(scene->problem(), items));
    }
}

void Inspector::showFacts(const std::vector<Fact>& facts) {
    while (m_rows.size() < facts.size()) {
        const int row = static_cast<int>(m_rows.size());
        const auto& [label, value] = m_rows.emplace_back(makeLabel({}, u"muted"_s), makeWrappingLabel());
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_grid->addWidget(label, row, 0, Qt::AlignTop);
        m_grid->addWidget(value, row, 1);
    }
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const auto& [label, value] = m_rows[row];
        label->setVisible(row < facts.size());
        value->setVisible(row < facts.size());
        if (row >= facts.size()) continue;
        label->setText(shown(facts[row].label));
        value->setText(shown(facts[row].text));
        setKind(value, kindOf(facts[row]));
    }
}

}  // namespace stowage::ui
