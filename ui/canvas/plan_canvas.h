#pragma once

#include "ui/canvas/canvas.h"
#include "ui/canvas/motion.h"
#include "ui/canvas/staging.h"

namespace stowage::ui {

// Shows a scene, and lets the user select and, if it is editable, drag. Hover and selection lie over the picture.
class PlanCanvas : public Canvas {
    Q_OBJECT

public:
    enum class Use : std::uint8_t { Viewing, Editing };

    PlanCanvas(Workbench& bench, Camera& camera, Selection& selection, Use use);

    // The camera's world must have a band for each of the scene's arenas.
    void setScene(ScenePtr scene);
    const ScenePtr& scene() const { return m_scene; }
    Viewport viewport() const override;

    void setStaging(Staging staging);
    const Staging& staging() const { return m_staging; }
    bool isMoving() const { return m_motion.isRunning(); }

    // Beside the selection.
    void showRefusal(const Error& error);

    // Shown in place of a scene.
    void setPlaceholder(const QString& text);

protected:
    ScenePtr sceneInReach() const override { return m_scene; }
    std::optional<ItemId> itemUnder(QPointF position) const override;
    void paintPicture(QPainter& painter) override;
    void hover(std::optional<QPointF> position) override;
    QString tipAt(QPointF position) const override;
    void click(const Press& press) override;
    std::unique_ptr<Gesture> gestureFor(const Press& press) override;
    double roomToSpread(bool asked) const override;
    void stepAcross(int direction, Qt::KeyboardModifiers modifiers) override;
    void stepDown(int direction) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Displacement displacement() const;
    std::optional<ItemId> currentItem() const;
    bool canGrip(const Scene& scene, ItemId item) const;
    std::optional<OpId> opLabelAt(QPointF position) const;
    void paintHandles(QPainter& painter, const PixelRect& box, const PixelRect& plot) const;
    void refreshSelection();

    Use m_use;
    ScenePtr m_scene;
    Staging m_staging;
    Motion m_motion;
    QString m_placeholder;
    std::optional<Viewport> m_lastPainted;  // Of this scene. Its boxes slide on from there.
    std::vector<ItemId> m_selected;
    std::vector<ItemId> m_concurrent;  // Those that could be live beside a lone selected item.
    std::optional<ItemId> m_hovered;
};

}  // namespace stowage::ui
