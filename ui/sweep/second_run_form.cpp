#include "ui/sweep/second_run_form.h"

#include "ui/look/file_dialogs.h"
#include "ui/look/layouts.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"

#include <QLineEdit>
#include <QToolButton>

namespace stowage::ui {
namespace {

QLineEdit* makeShortField(const QString& name, const QString& text = {}) {
    auto* field = new QLineEdit(text);
    field->setAccessibleName(name);
    field->setFixedWidth(80);
    return field;
}

}  // namespace

SecondRunForm::SecondRunForm(Workbench& bench)
    : m_bench(bench),
      m_name(makeShortField(u"What differs"_s, u"batch"_s)),
      m_thisValue(makeShortField(u"Value in this run"_s)),
      m_otherValue(makeShortField(u"Value in the second run"_s)) {
    QToolButton* choose = makeButton(u"Choose the Second Run…"_s, {}, [this] { askForFile(); }, u"primary"_s);
    auto* fields = makeRow({m_name, makeLabel(u"was"_s), m_thisValue, makeLabel(u"here, and"_s), m_otherValue,
                            makeLabel(u"there"_s), Stretch()});
    setLayout(makeColumn(
        {makeLabel(u"How large can the batch be?"_s, u"heading"_s),
         makeWrappingLabel(
             u"Record the same program once more with another batch size. A short run with a small batch will do."_s,
             u"muted"_s),
         fields,
         {choose, 0, Qt::AlignLeft}},
        {.margins = {14, 12, 14, 0}, .spacing = 8}));
    connect(m_otherValue, &QLineEdit::returnPressed, this, &SecondRunForm::askForFile);
    const auto showIfWanted = [this] {
        const Document& document = m_bench.session.document();
        setHidden(!capabilitiesOf(document).hasTrace || document.trace->pair || m_bench.session.path().isEmpty());
    };
    connect(&bench.session, &Session::opened, this, showIfWanted);
    hide();
}

Result<SecondRun> SecondRunForm::typedRun(const QString& path) const {
    const QString name = m_name->text() + u'=';
    return parseSecondRun((name + m_thisValue->text()).toStdString(),
                          (name + m_otherValue->text() + u':' + path).toStdString());
}

void SecondRunForm::askForFile() {
    if (const auto run = typedRun(u"any file"_s); !run) {
        showRefusalAt(m_thisValue, m_thisValue->rect().bottomLeft(), run.error());
        return;
    }
    askPathToOpen(this, m_bench.settings, [this](const QString& path) {
        const Session& session = m_bench.session;
        const Options& options = session.document().options;
        if (const auto run = typedRun(path))
            m_bench.loader.open(
                session.path(),
                {.capacity = options.capacity, .reserve = options.reserve, .checkpoint = options.checkpoint},
                {.secondRun = *run});
    });
}

}  // namespace stowage::ui
