#pragma once

#include "ui/canvas/canvas.h"
#include "ui/canvas/motion.h"
#include "ui/canvas/paint_options.h"

namespace stowage::ui {

// Shows a scene whose boxes the user can select and drag. Hover and selection are painted over the cached picture.
class PlanCanvas : public Canvas {
    Q_OBJECT

public:
    enum class Use : std::uint8_t { Viewing, Editing };

    PlanCanvas(Workbench& bench, Camera& camera, Selection& selection, Use use);

    // The camera's world must have a band for each of the scene's arenas.
    void setScene(ScenePtr scene);
    const ScenePtr& scene() const { return m_scene; }
    Viewport viewport() const override;

    void setPaintOptions(PaintOptions options);
    const PaintOptions& paintOptions() const { return m_paintOptions; }
    bool isMoving() const { return m_motion.isRunning(); }

    // Shows the reason for a refusal beside the selection.
    void showRefusal(const Error& error);

    // The placeholder is shown while there is no scene.
    void setPlaceholder(const QString& text);

protected:
    ScenePtr interactiveScene() const override { return m_scene; }
    std::optional<ItemId> itemUnder(QPointF position) const override;
    void paintPicture(QPainter& painter) override;
    void hover(std::optional<QPointF> position) override;
    QString tipAt(QPointF position) const override;
    void click(const Press& press) override;
    std::unique_ptr<Gesture> gestureFor(const Press& press) override;
    double mostHeightZoom(bool heightsOnly) const override;
    void fillMenu(QMenu& menu, QPointF position) override;
    void onLeftOrRight(int direction, Qt::KeyboardModifiers modifiers) override;
    void onUpOrDown(int direction) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Displacement displacement() const;
    std::optional<ItemId> currentItem() const;
    bool canGrip(const Scene& scene, ItemId item) const;
    std::optional<OpId> opLabelAt(QPointF position) const;
    void paintHandles(QPainter& painter, const PixelRect& box, const PixelRect& plot) const;
    void refreshSelection();
    // These two are in plan_menu.cpp.
    void addTensorCommands(QMenu& menu);
    void addStepCommands(QMenu& menu, Step step);

    Use m_use;
    ScenePtr m_scene;
    PaintOptions m_paintOptions;
    Motion m_motion;
    QString m_placeholder;
    std::optional<Viewport> m_lastPainted;  // When the next scene arrives, the boxes slide on from this view.
    std::vector<ItemId> m_selected;
    std::vector<ItemId> m_concurrent;  // The items that could be live with the only selected one.
    std::optional<ItemId> m_hovered;
};

}  // namespace stowage::ui
