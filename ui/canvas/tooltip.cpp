#include "ui/canvas/tooltip.h"

#include "ui/look/strings.h"
#include "ui/scene/facts.h"

#include <QFontMetrics>

namespace stowage::ui {

QString tooltipFor(const Scene& scene, ItemId item, const Theme& theme) {
    constexpr int longest = 420;
    const QFontMetrics metrics(theme.font);
    const auto cell = [&](std::string_view text) {
        return metrics.elidedText(shown(text), Qt::ElideMiddle, theme.scaled(longest)).toHtmlEscaped();
    };
    QString html = u"<p style='white-space:pre;margin-bottom:4px'><b>"_s + cell(nameOf(scene.problem(), item)) +
                   u"</b></p><table>"_s;
    for (const Fact& fact : factsOf(scene, item)) {
        const QColor ink = fact.kind == Fact::Kind::Caution ? theme.bad : theme.text;
        html += u"<tr><td style='white-space:pre;color:%1'>%2  </td><td style='white-space:pre;color:%3'>%4</td></tr>"_s
                    .arg(theme.muted.name(), cell(fact.label), ink.name(), cell(fact.text));
    }
    return html + u"</table>"_s;
}

}  // namespace stowage::ui
