#include "ui/exercise/exercise_tab.h"

#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QPicture>

namespace stowage::ui {

ExerciseTab::ExerciseTab(const QString& name, Workbench& bench)
    : m_bench(bench), m_sentence(makeLabel({}, u"story"_s)) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 300);
    m_sentence->setAccessibleName(name + u" progress"_s);
    m_sentence->setWordWrap(true);
    m_sentence->setMargin(6);
    setLayout(makeColumn({m_sentence, {Stretch(), 1}}, {.margins = {8, 8, 8, 0}}));
    const auto fitText = [this] { m_sentence->setFixedHeight(m_bench.theme().scaled(40) + 12); };
    connect(&bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &ExerciseTab::followScene);
    connect(&bench.selection, &Selection::changed, this, &ExerciseTab::refresh);
    // The picture reads the document by the scene's ids, so the scene must go as soon as those may have changed.
    const auto forget = [this] { m_scene.reset(); };
    connect(&bench.session, &Session::aboutToOpen, this, forget);
    connect(&bench.session, &Session::renumbered, this, forget);
    connect(&bench.session, &Session::changed, this, &ExerciseTab::refresh);
}

QRectF ExerciseTab::pictureArea() const {
    return QRectF(rect()).adjusted(4, m_sentence->geometry().bottom() + 8, -4, -4);
}

QString ExerciseTab::whyNoFigure() const {
    const ScenePtr& planned = m_bench.planJob.scene();
    const Status suits = planned ? checkSuits(planned->problem()) : Status();
    return suits ? QString() : asSentence(uiText(suits.error().message));
}

void ExerciseTab::followScene() {
    if (!isVisible()) {
        m_scene.reset();
    } else if (m_bench.planJob.sceneIsCurrent()) {
        m_scene = whyNoFigure().isEmpty() ? m_bench.planJob.scene() : nullptr;
        if (m_scene) takeScene();
    }
    refresh();
}

void ExerciseTab::refresh() {
    if (!isVisible()) return;
    if (m_scene && m_scene->problem().document.tensors.size() != m_bench.session.document().tensors.size())
        m_scene.reset();
    m_sentence->setText(m_scene ? describeProgress() : whyNoFigure());
    update();
}

void ExerciseTab::change(const QString& title, TensorId id, const std::function<void(Tensor&)>& edit) {
    Tensor tensor = m_bench.session.document().tensors[id];
    edit(tensor);
    if (const Status done = m_bench.session.perform(title, {.replaced = {{id, tensor}}}); !done)
        showRefusal(done.error());
    refresh();
}

void ExerciseTab::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_scene) paintPicture(painter, pictureArea(), m_bench.theme());
}

// A figure may be painted after the tab has changed, so the picture is recorded now.
std::optional<Figure> ExerciseTab::figure(const FigureStyle& style) const {
    if (!m_scene || !m_bench.planJob.sceneIsCurrent()) return std::nullopt;
    QPicture picture;
    QPainter painter(&picture);
    const QRectF page = withinMargins(style.size);
    painter.setFont(style.theme.headingFont);
    painter.setPen(style.theme.text);
    drawFitted(painter, page.adjusted(12, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop,
               style.titleOr(uiText(m_scene->problem().document.name)));
    paintPicture(painter, page.adjusted(0, style.theme.scaled(30), 0, 0), style.theme);
    painter.end();
    return Figure{style.size, style.theme.card, [picture](QPainter& target) { target.drawPicture(0, 0, picture); }};
}

}  // namespace stowage::ui
