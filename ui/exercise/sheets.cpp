#include "ui/exercise/sheets.h"

#include "core/classroom/pages.h"
#include "ui/exercise/deriving.h"
#include "ui/exercise/placing.h"
#include "ui/look/strings.h"

#include <numeric>

namespace stowage::ui {
namespace {

ScenePtr sceneOf(const Document& document) {
    return std::make_shared<const Scene>(std::make_shared<const Solution>(*solve(document)), ColourBy::Name);
}

// Paints the holes as a bar, and under it the requests, each with a line for its answer.
void paintRequests(QPainter& painter, const QRectF& area, const Script& script, bool withAnswer, const Theme& theme) {
    const RunPtr run = runScript(script);
    const double row =
        std::min<double>(theme.scaled(44), area.height() / static_cast<double>(script.requests.size() + 3));
    const double scale =
        area.width() / static_cast<double>(std::reduce(script.config.holes.begin(), script.config.holes.end()));
    painter.setFont(theme.font);
    QRectF hole(area.topLeft(), QSizeF(0, 2 * row));
    for (int number = 0; const Bytes size : script.config.holes) {
        hole = {hole.topRight(), QSizeF(static_cast<double>(size) * scale, hole.height())};
        painter.setPen(theme.text);
        painter.drawRect(hole.adjusted(0, 0, -6, 0));
        painter.drawText(hole.adjusted(0, 0, -6, 0), Qt::AlignCenter,
                         uiText("segment {}", number++) + u'\n' + uiText(formatBytes(size)));
    }
    for (std::size_t index = 0; index < script.requests.size(); ++index) {
        const ScriptRequest& request = script.requests[index];
        const QRectF line(area.left(), hole.bottom() + static_cast<double>(index + 1) * row, area.width(), row);
        painter.setPen(theme.text);
        drawFitted(painter, line, Qt::AlignLeft | Qt::AlignVCenter,
                   request.size ? uiText("{} asks for {}", request.name, formatBytes(*request.size))
                                : uiText("{} is freed", request.name));
        if (!request.size) continue;
        const QRectF answer = line.adjusted(theme.scaled(200), 0, 0, 0);
        const ScriptRun::Outcome& outcome = run->outcomes()[index];
        if (withAnswer)
            drawFitted(painter, answer, Qt::AlignLeft | Qt::AlignVCenter,
                       outcome.address ? uiText("segment {}", outcome.segment)
                                       : u"It fails: no free block is large enough."_s);
        drawRule(painter, answer.left(), answer.right(), answer.bottom() - 4, theme.border);
    }
}

void paintBoxes(QPainter& painter, const QRectF& area, const Document& document, bool withAnswer, const Theme& theme) {
    const ScenePtr scene = sceneOf(document);
    Placing placing(*scene, document, area, theme);
    if (withAnswer) {
        for (const BlockId block : scene->problem().blocks.ids())
            placing.move(block, scene->solution().plan().placements[block].offset);
    }
    placing.paint(painter);
}

}  // namespace

Figure exerciseSheet(const Exercise& exercise, bool withAnswer, const FigureStyle& style) {
    const LessonPage page = exercise.lesson.pages.front();
    const std::string& answer = exercise.answer.work.at(0).content;
    const PageContent content =
        *readBytes(withAnswer && !answer.empty() ? answer : page.content, "exercise").and_then([](Import import) {
            return contentOf(std::move(import));
        });
    const QString title = style.titleOr(uiText(exercise.lesson.title)) + (withAnswer ? u": the answer"_s : QString());
    const auto paint = [=](QPainter& painter) {
        const Theme& theme = style.theme;
        QRectF area = withinMargins(style.size).adjusted(16, 4, -12, -4);
        const auto write = [&](const QFont& font, const QString& text) {
            painter.setFont(font);
            painter.setPen(theme.text);
            painter.drawText(area, Qt::TextWordWrap, text);
            area.setTop(area.top() + wrappedHeight(font, text, area.width()) + theme.scaled(10));
        };
        write(theme.headingFont, title);
        write(theme.font, uiText(page.text + " " + page.task->text));
        if (content.script) {
            paintRequests(painter, area, *content.script, withAnswer, theme);
        } else if (page.task->derived) {
            Graph graph = graphOf(sceneOf(content.document));
            graph.marksPeak = false;
            Deriving(graph, content.document, area, theme).paint(painter);
        } else {
            paintBoxes(painter, area, content.document, withAnswer, theme);
        }
    };
    return {style.size, style.theme.card, paint};
}

}  // namespace stowage::ui
