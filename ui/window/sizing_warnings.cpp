#include "ui/window/sizing_warnings.h"

#include "core/model/sizing.h"
#include "ui/document/resizing.h"
#include "ui/look/strings.h"
#include "ui/panels/notice_bar.h"

namespace stowage::ui {
namespace {

struct Told {
    Options options;
    QStringList warnings;
};

Told toldOf(const Document& document) {
    Told told{.options = document.options};
    if (!capabilitiesOf(document).canResize) return told;
    if (const auto resizing = resizingFor(document, document.options)) {
        for (const std::string& warning : resizing->warnings) told.warnings << asSentence(shown(warning));
    }
    return told;
}

}  // namespace

void keepSizingWarningsCurrent(const Session& session, NoticeBar& notices) {
    const auto told = std::make_shared<Told>();
    QObject::connect(&session, &Session::opened, &notices, [&session, told] { *told = toldOf(session.document()); });
    QObject::connect(&session, &Session::changed, &notices, [&session, &notices, told] {
        if (sizedAlike(session.document().options, told->options)) return;
        const Told earlier = std::exchange(*told, toldOf(session.document()));
        if (earlier.warnings != told->warnings) notices.replaceWarnings(earlier.warnings, told->warnings);
    });
}

}  // namespace stowage::ui
