#include "core/io/html/timeline_svg.h"

#include "core/explain/explanation.h"
#include "core/explain/stacked_timeline.h"
#include "core/io/html/markup.h"
#include "core/verify/verdict.h"

#include <bit>
#include <numeric>

namespace stowage::html {
namespace {

// The first six are the window's colours for the categories. The last stands for the rest.
constexpr auto seriesColours =
    std::to_array<std::string_view>({"#8db6ec", "#8fd3b6", "#cfa9e4", "#a5e0f2", "#f2bf73", "#f5bfd6", "#c8ccd4"});
static_assert(seriesColours.size() == memoryCategoryWords.words.size());

struct Series {
    std::vector<std::string> labels;
    IdVector<ItemId, std::uint8_t> ofItem;
};

Series seriesOf(const Problem& problem) {
    Series series;
    GroupBy by = GroupBy::Category;
    if (problem.capabilities.hasPhases) {
        series.labels.assign(memoryCategoryWords.words.begin(), memoryCategoryWords.words.end());
    } else {
        by = anyHasGroup(problem, GroupBy::Source) ? GroupBy::Source : GroupBy::OpType;
        for (const LiveGroup& group : groupLiveBlocks(problem, explainLiveBlocks(problem, problem.live.peakStep), by)) {
            if (series.labels.size() + 1 < seriesColours.size()) series.labels.push_back(group.label);
        }
        series.labels.resize(seriesColours.size() - 1);
        std::ranges::replace(series.labels, std::string("other"), std::string());
        series.labels.emplace_back(anyHasGroup(problem, by) ? "other" : "live bytes");
    }
    for (const ItemId item : problem.items.ids()) {
        const std::string_view group = groupOf(problem, item, by);
        const auto rest = series.labels.end() - 1;
        series.ofItem.append(static_cast<std::uint8_t>(
            (group.empty() ? rest : std::find(series.labels.begin(), rest, group)) - series.labels.begin()));
    }
    return series;
}

class TimelineDrawing {
public:
    explicit TimelineDrawing(const Problem& problem) : m_problem(problem), m_steps(plannedSteps(problem)) {
        const auto budget = liveBudgetOf(problem);
        if (budget && budget->room() > 0 && budget->room() / 2 < problem.live.peak) m_room = budget->room();
        m_top = 1.06 * static_cast<double>(std::max<Bytes>({problem.live.peak, m_room.value_or(0), 1}));
    }

    std::string draw() {
        const Series series = seriesOf(m_problem);
        const StackedTimeline timeline(m_problem, series.ofItem, series.labels.size());
        const auto columns = timeline.sample(StepAxis(*m_problem.document.trace, false), m_steps, plotWidth);
        drawAxes();
        std::string legend;
        for (std::size_t index = series.labels.size(); index-- > 0;) {
            if (std::ranges::none_of(columns,
                                     [&](const StackedTimeline::Column& column) { return column.bytes[index] > 0; }))
                continue;
            drawStackUpTo(columns, index);
            legend.insert(0, fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", seriesColours[index],
                                         escaped(series.labels[index])));
        }
        drawPhases();
        drawMarks();
        return fmt::format(
            R"(<svg viewBox="-70 -44 {} {}" role="img" aria-label="Live bytes over the steps">{}</svg><p class="legend">{}</p>)",
            plotWidth + 80, plotHeight + 68, m_body, legend);
    }

private:
    static constexpr int plotWidth = 840;
    static constexpr int plotHeight = 260;

    double xOf(Step step) const {
        return plotWidth * static_cast<double>(step - m_steps.first) / static_cast<double>(m_steps.length());
    }
    double yOf(Bytes bytes) const { return plotHeight * (1 - static_cast<double>(bytes) / m_top); }

    void drawText(double x, double y, std::string_view anchor, std::string_view text, std::string_view kind = "") {
        m_body += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)", x, y, anchor,
                              kind, escaped(text));
    }

    void drawAxes() {
        const auto stride = static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(m_top / 6)));
        for (Bytes bytes = 0; static_cast<double>(bytes) < m_top; bytes += stride) {
            m_body += fmt::format(R"(<path class="grid" d="M0 {:.1f}H{}"/>)", yOf(bytes), plotWidth);
            drawText(-8, yOf(bytes) + 4, "end", formatBytes(bytes));
        }
        drawText(0, plotHeight + 18, "start", "step " + groupDigits(m_steps.first));
        drawText(plotWidth, plotHeight + 18, "end", "step " + groupDigits(m_steps.last));
    }

    // Each series is drawn from the bottom to its top, and the lower ones are then drawn over it.
    void drawStackUpTo(std::span<const StackedTimeline::Column> columns, std::size_t series) {
        std::string path = fmt::format("M0 {}", plotHeight);
        Bytes previous = 0;
        for (std::size_t x = 0; x < columns.size(); ++x) {
            const auto below = firstFew(columns[x].bytes, series + 1);
            const Bytes top = std::accumulate(below.begin(), below.end(), Bytes{0});
            if (std::exchange(previous, top) != top) path += fmt::format("H{}V{:.1f}", x, yOf(top));
        }
        m_body += fmt::format(R"(<path fill="{}" d="{}H{}V{}Z"/>)", seriesColours[series], path, plotWidth, plotHeight);
    }

    void drawPhases() {
        for (const auto& [phase, steps] : m_problem.document.trace->phases) {
            if (!steps.overlaps(m_steps)) continue;
            const double left = xOf(steps.within(m_steps).first);
            const double width = xOf(steps.within(m_steps).last + 1) - left;
            if (width < 2) continue;
            m_body += fmt::format(
                R"(<rect class="phase" x="{:.1f}" y="-42" width="{:.1f}" height="18" rx="3"><title>{}</title></rect>)",
                left, width - 1, phaseWords[phase]);
            if (width > 12)
                drawText(left + width / 2, -29, "middle",
                         phaseWords[phase].substr(0, width > 62 ? std::string_view::npos : 1));
        }
    }

    void drawMarks() {
        if (m_room) {
            m_body += fmt::format(R"(<path class="limit" d="M0 {:.1f}H{}"/>)", yOf(*m_room), plotWidth);
            drawText(plotWidth, yOf(*m_room) - 5, "end", "room within the capacity", "bad");
        }
        const auto mark = [&](Step step, std::string_view label, std::string_view kind, double y) {
            const double x = (xOf(step) + xOf(step + 1)) / 2;
            m_body += fmt::format(R"(<path class="{}" d="M{:.1f} {}V{}"/>)", kind.empty() ? "mark" : "limit", x, y - 10,
                                  plotHeight);
            drawText(x + (x > plotWidth / 2.0 ? -5 : 5), y, x > plotWidth / 2.0 ? "end" : "start", label, kind);
        };
        mark(m_problem.live.peakStep, "peak, " + formatBytes(m_problem.live.peak), "", -8);
        if (const auto failures = failuresOf(m_problem); !failures.empty())
            mark(failures.front().request->step, "out of memory", "bad", 8);
    }

    const Problem& m_problem;
    Lifetime m_steps;
    std::optional<Bytes> m_room;
    double m_top = 1;
    std::string m_body;
};

}  // namespace

std::string timelineOf(const Problem& problem) {
    return TimelineDrawing(problem).draw();
}

}  // namespace stowage::html
