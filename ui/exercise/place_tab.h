#pragma once

#include "ui/exercise/exercise_tab.h"
#include "ui/exercise/placing.h"

namespace stowage::ui {

// The learner drags boxes into an empty arena. A placed box is a pinned tensor, so undo and saving work as usual.
class PlaceTab : public ExerciseTab {
    Q_OBJECT

public:
    explicit PlaceTab(const TabContext& context);

    TabParts parts() override;
    // This may be called only while there is a picture.
    Placing placing() const { return placingIn(pictureArea(), bench().theme()); }

protected:
    Status checkSuits(const Problem& problem) const override { return Placing::checkSuits(problem); }
    void paintPicture(QPainter& painter, const QRectF& area, const Theme& theme) const override;
    QString describeProgress() const override;
    void takeScene() override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Drag {
        double grip = 0;  // The pixels from the pointer down to the box's lower edge.
        std::optional<Bytes> offset;
    };

    Placing placingIn(const QRectF& area, const Theme& theme) const;
    std::string describeScore(Bytes total) const;
    void place(std::optional<Bytes> offset);
    void moveToNextRest(int direction);

    PlanJob m_rivals;  // Plans the document without its pins.
    BlockId m_current{};
    std::optional<Drag> m_drag;
};

}  // namespace stowage::ui
