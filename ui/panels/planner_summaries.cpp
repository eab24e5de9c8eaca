#include "ui/panels/planner_summaries.h"

#include "core/plan/planner.h"
#include "ui/look/strings.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QStyledItemDelegate>

namespace stowage::ui {
namespace {

class PlannerSummaryDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        for (const Planner& planner : planners()) {
            if (uiText(planner.title) == value.toString()) return uiText("{}  ·  {}", planner.title, planner.summary);
        }
        return value.toString();
    }
};

}  // namespace

void showPlannerSummariesIn(QComboBox& box) {
    box.setItemDelegate(new PlannerSummaryDelegate(&box));
    box.view()->setMinimumWidth(620);
}

}  // namespace stowage::ui
