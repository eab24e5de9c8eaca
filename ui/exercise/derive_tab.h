#pragma once

#include "ui/exercise/deriving.h"
#include "ui/exercise/exercise_tab.h"

namespace stowage::ui {

// The learner draws each tensor's lifetime under the graph. What they draw is stored as the tensor's first and last
// step.
class DeriveTab : public ExerciseTab {
    Q_OBJECT

public:
    explicit DeriveTab(const TabContext& context) : ExerciseTab(QStringLiteral("Derive"), context.bench) {}

    TabParts parts() override;
    // This may be called only while there is a picture.
    Deriving deriving() const { return {m_graph, bench().session.document(), pictureArea(), bench().theme()}; }

protected:
    Status checkSuits(const Problem& problem) const override { return Deriving::checkSuits(problem); }
    void paintPicture(QPainter& painter, const QRectF& area, const Theme& theme) const override;
    QString describeProgress() const override;
    void takeScene() override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void draw(std::optional<Lifetime> life);
    // Moves the two ends of the current row's lifetime, or starts one at step 0.
    void shift(Step first, Step last);

    Graph m_graph;
    std::size_t m_current = 0;
    std::optional<std::pair<Step, Step>> m_drag;  // The steps of the press and of the pointer.
};

}  // namespace stowage::ui
