#pragma once

#include "ui/tab/tab.h"

class QLabel;

namespace stowage::ui {

// A tab in which the learner builds the answer by hand, on a picture that always fits. It paints itself, below a
// sentence that says how they are doing.
class ExerciseTab : public Tab {
    Q_OBJECT

public:
    void fit() override {}
    void zoomBy(double /*factor*/) override {}
    std::optional<Figure> figure(const FigureStyle& style) const override;
    QString whyNoFigure() const override;

    QRectF pictureArea() const;

protected:
    ExerciseTab(const QString& name, Workbench& bench);

    // Says why the exercise cannot be done on this problem, if it cannot.
    virtual Status checkSuits(const Problem& problem) const = 0;
    // These are called only while there is a scene.
    virtual void paintPicture(QPainter& painter, const QRectF& area, const Theme& theme) const = 0;
    virtual QString describeProgress() const = 0;
    virtual void takeScene() {}

    Workbench& bench() const { return m_bench; }
    // Returns null unless the tab is in view and the problem suits it.
    const ScenePtr& scene() const { return m_scene; }
    void refresh();
    // Changes one tensor in one undo step, or shows why not.
    void change(const QString& title, TensorId id, const std::function<void(Tensor&)>& edit);

    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { followScene(); }

private:
    void followScene();

    Workbench& m_bench;
    QLabel* m_sentence;
    ScenePtr m_scene;
};

}  // namespace stowage::ui
