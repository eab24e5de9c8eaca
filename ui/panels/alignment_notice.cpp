#include "ui/panels/alignment_notice.h"

#include "ui/look/strings.h"
#include "ui/panels/notice_bar.h"

namespace stowage::ui {

void keepAlignmentNoticeCurrent(const Workbench& bench, NoticeBar& notices) {
    const auto refresh = [&bench, &notices, shown = std::make_shared<QStringList>()] {
        if (bench.session.isPreviewing()) return;  // A notice would move the plan under the pointer.
        const ScenePtr& scene = bench.planJob.scene();
        QStringList warnings;
        if (scene && !scene->misalignment().empty()) warnings << asSentence(uiText(scene->misalignment()));
        const QStringList earlier = std::exchange(*shown, warnings);
        if (earlier != warnings) notices.replaceWarnings(earlier, warnings);
    };
    QObject::connect(&bench.planJob, &PlanJob::sceneChanged, &notices, refresh);
    QObject::connect(&bench.session, &Session::changed, &notices, refresh);
}

}  // namespace stowage::ui
