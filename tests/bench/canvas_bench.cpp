#include "tests/bench/bench.h"
#include "tests/reference/generators.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/camera.h"
#include "ui/canvas/plan_painter.h"

namespace stowage::bench {
namespace {

using namespace ui;
using Generator = Document (*)(std::size_t, std::uint64_t);

const Scene& millionBoxes(Generator generate) {
    static std::map<Generator, Scene> scenes;
    if (!scenes.contains(generate)) {
        auto solution = solve(problemOf(generate(1'000'000, 1)),
                              **findPlanner(generate == test::inferenceProblem ? "openvino" : "auto"));
        scenes.emplace(generate, Scene(std::make_shared<const Solution>(std::move(solution.value())), ColourBy::Size));
    }
    return scenes.at(generate);
}

// The yardstick: one flat fill, at least a pixel each way, for every box in view.
void fillEveryBox(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    for (const ItemId item : scene.problem().items.ids()) {
        const QRectF rect = cutTo(viewport.rectOf(scene.boxOf(item)), viewport.plot);
        if (rect.isNull()) continue;
        const QColor colour = colourOf(scene.colouring().legend[scene.colouring().entries[item]].swatch, theme);
        painter.fillRect(QRect(rect.topLeft().toPoint(), rect.size().toSize().expandedTo({1, 1})), colour);
    }
}

void repaint(benchmark::State& state, Generator generate) {
    const Scene& scene = millionBoxes(generate);
    const Theme theme = loadTheme(QStringLiteral("light"));
    QImage image(1600, 900, QImage::Format_RGB32);
    Camera camera;
    camera.setWorld(worldOf(std::array{&scene}));
    camera.zoom(static_cast<double>(state.range(0)), 1, static_cast<double>(scene.problem().live.peakStep), 0);
    const auto frame = [&](auto paint) {
        image.fill(theme.card);
        QPainter painter(&image);
        paint(painter, scene, camera.viewportIn(plotWithin(image.rect(), theme, false)), theme);
    };
    const double sampled = measure(state, [&] { frame([](auto&&... all) { paintPlan(all...); }); });
    state.counters["frames_per_s"] = 1 / sampled;
    // A change that is meant only to be faster must leave this checksum as it is.
    state.SetLabel(fmt::format("picture {:04x}", qChecksum(QByteArrayView(image.constBits(), image.sizeInBytes()))));
    if (state.range(0) == 1) state.counters["times_faster"] = secondsFor([&] { frame(fillEveryBox); }) / sampled;
}

}  // namespace

void addCanvasBenchmarks() {
    for (const auto& [name, generate] :
         {std::pair<const char*, Generator>{"repaint/1M/inference", test::inferenceProblem},
          {"repaint/1M/training", test::trainingProblem}})
        benchmark::RegisterBenchmark(name, repaint, generate)
            ->ArgName("zoom")
            ->RangeMultiplier(10)
            ->Range(1, 10'000)
            ->Iterations(30);
}

}  // namespace stowage::bench
