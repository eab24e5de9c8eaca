#include "ui/scene/draw_list.h"

namespace stowage::ui {
namespace {

constexpr std::size_t mostListedBoxes = 12'000;
constexpr std::size_t mostOutlined = 1'200;
constexpr double leastOutlined = 4;

template <class Visit>
void forEachBox(const BoxGroup& group, Lifetime steps, Visit visit) {
    for (const Box& box : group.candidates(steps)) {
        if (box.life.last >= steps.first) visit(box);
    }
}

template <class Visit>
void forEachBox(const Scene& scene, Lifetime steps, Visit visit) {
    for (const BoxGroup& group : scene.boxGroups()) forEachBox(group, steps, visit);
}

class ShapeCollector {
public:
    ShapeCollector(const Scene& scene, const Viewport& viewport, const Displacement& displace)
        : m_displace(displace), m_scene(scene), m_viewport(viewport), m_plot(viewport.plot) {}

    void add(const Box& box) {
        const auto rect = rectOf(box);
        if (!rect || rect->bottom <= m_plot.top || rect->top >= m_plot.bottom) return;
        if (rect->width() >= leastOutlined && rect->height() >= leastOutlined) {
            m_list.boxes.push_back({box.item, *rect});
        } else {
            addSliver({box.item, *rect});
        }
    }

    void addIfOnRow(const Box& box) {
        if (coversRow(box)) add(box);
    }

    // Adds what is live at the fullest step of each pixel column. All the searches come first, since they then wait for
    // memory side by side rather than one after another.
    void addColumns(std::span<const BoxGroup> groups) {
        struct Sample {
            double x = 0;
            Step step = 0;
            std::span<const Box> candidates;
        };
        std::vector<Sample> samples;
        for (int column = 0; column < m_plot.width(); ++column) {
            const double x = m_plot.left + column;
            const Step step = m_scene.fullestStep(m_viewport.stepsBetween(x, x + 1));
            for (const BoxGroup& group : groups) samples.push_back({x, step, group.candidates({step, step})});
        }
        for (const auto& [x, step, candidates] : samples) {
            for (const Box& box : candidates) {
                if (box.life.last < step || !coversRow(box)) continue;
                if (const auto rect = rectOf(box)) addSliver({box.item, {x, rect->top, x + 1, rect->bottom}});
            }
        }
    }

    DrawList finish(bool sampled) {
        auto& boxes = m_list.boxes;
        if (boxes.size() > mostOutlined) {
            const auto area = [](const Shape& shape) { return shape.rect.width() * shape.rect.height(); };
            std::ranges::nth_element(boxes, boxes.begin() + mostOutlined, std::greater{}, area);
            for (const Shape& shape : std::span(boxes).subspan(mostOutlined)) addSliver(shape);
            boxes.resize(mostOutlined);
        }
        // Larger boxes are drawn first, so that they hide neither views nor the boxes that overlap them.
        std::ranges::sort(boxes, {}, [&](const Shape& shape) {
            const bool isView = m_scene.sharesBlock(shape.item) && sharedWith(m_scene.problem(), shape.item);
            return std::tuple(isView, -shape.rect.height(), shape.item);
        });
        m_list.sampled = sampled;
        return std::move(m_list);
    }

private:
    // Rounds a coordinate inside the plot. This is the hottest line of a frame, and std::round is not inlined.
    static int nearest(double pixel) { return (static_cast<int>(2 * pixel) + 1) / 2; }

    std::optional<PixelRect> rectOf(const Box& box) const {
        return m_displace ? m_displace(box.item, m_viewport.rectOf(box)) : m_viewport.rectOf(box);
    }

    bool coversRow(const Box& box) const {
        const Band& band = m_viewport.world.bands[box.arena];
        const auto row = [&](Bytes offset) {
            const double above =
                (band.heightOf(static_cast<double>(offset)) - m_viewport.heights.from) * m_pixelsPerHeight;
            return nearest(std::clamp(above, 0.0, m_plot.height()));
        };
        return row(box.offset) != row(box.offset + box.size);
    }

    void addSliver(const Shape& shape) {
        const auto snap = [](double from, double to, double least, double most) {
            const double start = nearest(std::clamp(from, least, most - 1));
            return std::pair<double, double>(start, nearest(std::clamp(to, start + 1, std::max(most, start + 1))));
        };
        const auto [left, right] = snap(shape.rect.left, shape.rect.right, m_plot.left, m_plot.right);
        const auto [top, bottom] = snap(shape.rect.top, shape.rect.bottom, m_plot.top, m_plot.bottom);
        m_list.slivers.push_back({shape.item, {left, top, right, bottom}});
    }

    const Displacement& m_displace;
    const Scene& m_scene;
    const Viewport& m_viewport;
    PixelRect m_plot;
    double m_pixelsPerHeight = m_viewport.pixelsPerHeight();
    DrawList m_list;
};

}  // namespace

DrawList visibleShapes(const Scene& scene, const Viewport& viewport, const Displacement& displace) {
    if (viewport.plot.width() < 1 || viewport.plot.height() < 1) return {};
    const Lifetime steps = viewport.visibleSteps();
    ShapeCollector collector(scene, viewport, displace);
    const std::span<const BoxGroup> groups = scene.boxGroups();
    std::size_t inView = 0;
    for (const BoxGroup& group : groups) inView += group.candidates(steps).size();
    if (inView <= mostListedBoxes) {
        forEachBox(scene, steps, [&](const Box& box) { collector.add(box); });
        return collector.finish(false);
    }

    const auto firstWide = std::ranges::partition_point(groups, [&](const BoxGroup& group) {
        return static_cast<double>(group.longest()) * viewport.pixelsPerStep() < 1;
    });
    const std::span narrow(groups.begin(), firstWide);
    for (const BoxGroup& group : std::span(firstWide, groups.end()))
        forEachBox(group, steps, [&](const Box& box) { collector.addIfOnRow(box); });
    if (!narrow.empty()) collector.addColumns(narrow);
    for (const ArenaId arena : scene.solution().plan().arenas.ids()) {
        const auto topmost = scene.marksOf(arena).topmost;
        if (topmost && scene.boxOf(*topmost).life.overlaps(steps)) collector.add(scene.boxOf(*topmost));
    }
    return collector.finish(true);
}

std::optional<ItemId> itemAt(const Scene& scene, const Viewport& viewport, double x, double y) {
    constexpr double reach = 3;
    // Of the boxes under the point, the one that is drawn last wins.
    std::optional<std::tuple<double, bool, Bytes, ItemId>> best;
    forEachBox(scene, viewport.stepsBetween(x - reach, x + reach), [&](const Box& box) {
        const PixelRect rect = viewport.rectOf(box);
        const double distance = std::max({rect.left - x, x - rect.right, rect.top - y, y - rect.bottom, 0.0});
        if (distance > reach) return;
        const std::tuple rank(distance, !sharedWith(scene.problem(), box.item), box.size, box.item);
        best = std::min(rank, best.value_or(rank));
    });
    return best ? std::optional(std::get<ItemId>(*best)) : std::nullopt;
}

std::vector<ItemId> itemsIn(const Scene& scene, const Viewport& viewport, const PixelRect& area) {
    std::vector<ItemId> items;
    forEachBox(scene, viewport.stepsBetween(area.left, area.right), [&](const Box& box) {
        const PixelRect rect = viewport.rectOf(box);
        if (rect.top < area.bottom && rect.bottom > area.top) items.push_back(box.item);
    });
    std::ranges::sort(items);
    return items;
}

}  // namespace stowage::ui
