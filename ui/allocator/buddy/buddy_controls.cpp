#include "ui/allocator/buddy/buddy_controls.h"

#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QComboBox>
#include <QGridLayout>

namespace stowage::ui {
namespace {

// Shows and sets the unit, the levels and the mode of a buddy space.
class BuddyControls : public QWidget {
public:
    BuddyControls(ScriptSession& script, Session& document)
        : m_script(script),
          m_document(document),
          m_unit(makeComboBox(u"Unit"_s)),
          m_levels(makeComboBox(u"Levels"_s)),
          m_mode(makeComboBox(u"Mode"_s)) {
        constexpr int mostLogMin = 59;
        for (int logMin = 0; logMin <= mostLogMin; ++logMin) m_unit->addItem(uiText(formatBytes(Bytes{1} << logMin)));
        for (int levels = BuddyConfig::leastLevels; levels <= BuddyConfig::mostLevels; ++levels)
            m_levels->addItem(QString::number(levels));
        m_mode->addItems({u"Trimmed: whole units"_s, u"Textbook: powers of two"_s});
        m_mode->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (QComboBox* box : {m_unit, m_levels, m_mode}) {
            connect(box, &QComboBox::activated, this, [this, box] {
                const Status applied = applyChoices();
                if (applied) return;
                showRefusalAt(box, box->rect().center(), applied.error());
                showConfig();
            });
        }
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setHorizontalSpacing(5);
        grid->addWidget(makeLabel(u"Unit"_s, u"muted"_s), 0, 0);
        grid->addWidget(m_unit, 0, 1);
        grid->addWidget(makeLabel(u"Levels"_s, u"muted"_s), 0, 2);
        grid->addWidget(m_levels, 0, 3);
        grid->addWidget(m_mode, 1, 0, 1, 4);
        grid->setColumnStretch(1, 1);
        setFocusProxy(m_unit);
        connect(&script.runJob(), &RunJob::runChanged, this, &BuddyControls::showConfig);
        showConfig();
    }

private:
    const BuddyConfig& currentConfig() const { return m_script.runJob().run()->script().config.buddy; }

    void showConfig() {
        const BuddyConfig& config = currentConfig();
        m_unit->setCurrentIndex(config.logMin);
        m_levels->setCurrentIndex(config.levels - BuddyConfig::leastLevels);
        m_mode->setCurrentIndex(config.trim ? 0 : 1);
    }

    Status applyChoices() {
        const BuddyConfig current = currentConfig();
        const BuddyConfig chosen{.logMin = m_unit->currentIndex(),
                                 .levels = m_levels->currentIndex() + BuddyConfig::leastLevels,
                                 .trim = m_mode->currentIndex() == 0};
        if (Status valid = validate(chosen); !valid || chosen == current) return valid;
        if (!m_script.runJob().followsDocument())
            return m_script.changeConfig([&](AllocatorConfig& config) { config.buddy = chosen; });
        Options options = m_document.document().options;
        if (chosen.logMin != current.logMin) {
            options.buddyLogMin = chosen.logMin;
            options.buddyLevels.reset();
        }
        if (chosen.levels != current.levels) options.buddyLevels = chosen.levels;
        if (chosen.trim != current.trim) options.buddyTrim = chosen.trim;
        return m_document.perform(u"Change the Buddy Space"_s, {.options = options});
    }

    ScriptSession& m_script;
    Session& m_document;
    QComboBox* m_unit;
    QComboBox* m_levels;
    QComboBox* m_mode;
};

}  // namespace

QWidget* makeBuddyControls(ScriptSession& script, Session& document) {
    return new BuddyControls(script, document);
}

}  // namespace stowage::ui
