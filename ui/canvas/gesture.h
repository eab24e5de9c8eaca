#pragma once

#include "ui/canvas/camera.h"
#include "ui/document/workbench.h"

#include <QPointF>

class QPainter;

namespace stowage::ui {

// One drag on the canvas. It is made when the pointer first moves, and ends in release() or, on Escape, in cancel().
class Gesture {
public:
    Gesture() = default;
    Gesture(const Gesture&) = delete;
    Gesture& operator=(const Gesture&) = delete;
    virtual ~Gesture() = default;

    virtual void move(QPointF position) = 0;
    virtual void release() {}
    virtual void cancel() {}
    virtual void paint(QPainter& /*painter*/) const {}
    virtual Qt::CursorShape cursor() const = 0;

    // A gesture that changes the document goes on when a new plan arrives.
    virtual bool changesDocument() const { return false; }

    // The item that the gesture draws itself, under the pointer.
    virtual std::optional<Origin> held() const { return std::nullopt; }
};

// The part of a box that a press takes hold of.
enum class Grip : std::uint8_t { Body, First, Last, Top };

Grip gripAt(const PixelRect& box, QPointF position);
Qt::CursorShape cursorFor(Grip grip);

// The state of the canvas when the button went down.
struct Press {
    ScenePtr scene;
    Viewport viewport;
    QPointF position;
    Qt::MouseButton button = Qt::NoButton;
    Qt::KeyboardModifiers modifiers;
    std::optional<ItemId> item;
    bool isDoubleClick = false;
};

std::unique_ptr<Gesture> makePanGesture(const Press& press, Camera& camera);
std::unique_ptr<Gesture> makeLassoGesture(const Press& press, Selection& selection, const Theme& theme);

// Drags an op of the pressed scene to any step that its dependencies allow.
std::unique_ptr<Gesture> makeMoveOpGesture(const Press& press, Workbench& bench, OpId op);

// On a box, this drags an end, the body or the top, or with Ctrl pins the box. On the background it draws a new tensor.
std::unique_ptr<Gesture> makeEditGesture(const Press& press, Workbench& bench);

}  // namespace stowage::ui
