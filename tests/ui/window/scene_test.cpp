#include "tests/reference/generators.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "ui/canvas/camera.h"
#include "ui/scene/draw_list.h"
#include "ui/scene/search.h"

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

Scene sceneOf(Document document, std::string_view planner = "openvino", ColourBy by = ColourBy::OpType) {
    return {std::make_shared<const Solution>(solved(std::move(document), planner)), by};
}

Viewport wholeOf(const Scene& scene) {
    Camera camera;
    camera.setWorld(worldOf(std::array{&scene}));
    return camera.viewportIn({0, 0, 800, 400});
}

Document sample(const QString& name) {
    return documentIn(contentOf(sourcePath(u"samples/%1.json"_s.arg(name))));
}

}  // namespace

class SceneTest : public QObject {
    Q_OBJECT

private slots:
    void drawsEveryBoxOfASmallPlanInsideThePlot() {
        QVERIFY(holdsForRandomSeeds(100, [](auto& random) {
            const Scene scene = sceneOf(randomDocument(random));
            const DrawList list = visibleShapes(scene, wholeOf(scene));
            const auto inside = [](const Shape& s) {
                return s.rect.left >= 0 && s.rect.right <= 800.001 && s.rect.top >= 0 && s.rect.bottom <= 400;
            };
            const auto sized =
                std::ranges::count_if(scene.problem().items, [](const Item& item) { return item.size > 0; });
            return std::ssize(list.boxes) + std::ssize(list.slivers) == sized &&
                   std::ranges::all_of(list.boxes, inside) && std::ranges::all_of(list.slivers, inside);
        }));
    }

    void aPointFindsTheBoxThatIsDrawnThere() {
        QVERIFY(holdsForRandomSeeds(50, [](auto& random) {
            const Scene scene = sceneOf(randomDocument(random, {.views = false}));
            const Viewport view = wholeOf(scene);
            return std::ranges::all_of(visibleShapes(scene, view).boxes, [&](const Shape& shape) {
                return itemAt(scene, view, shape.rect.left + 1, shape.rect.top + 1) == shape.item;
            });
        }));
    }

    void foldingKeepsASpikeOneStepWide() {
        Document document = inferenceProblem(60'000);
        document.tensors.append({.name = "spike", .size = 1 << 28, .first = 12'345, .last = 12'345});
        const Scene scene = sceneOf(document);
        const DrawList list = visibleShapes(scene, wholeOf(scene));
        QVERIFY(list.sampled && list.slivers.size() < 10'000);
        const auto isDrawn = [&](ItemId item) {
            return std::ranges::count(list.slivers, item, &Shape::item) +
                       std::ranges::count(list.boxes, item, &Shape::item) >
                   0;
        };
        QVERIFY(isDrawn(itemNamed(scene.problem(), "spike")));
        QVERIFY(isDrawn(*scene.marksOf(ArenaId{}).topmost));
    }

    void theStepIndexAgreesWithABinarySearch() {
        QVERIFY(holdsForRandomSeeds(100, [](auto& random) {
            std::vector<Step> steps(random() % 60);
            for (Step& step : steps) step = static_cast<Step>(random() % 4 == 0 ? random() % 300 : random() % 20);
            std::ranges::sort(steps);
            const StepIndex index(steps);
            for (Step step = -5; step < 600; ++step) {
                const auto expected = std::ranges::lower_bound(steps, step) - steps.begin();
                if (std::cmp_not_equal(index.countBefore(step), expected)) return false;
            }
            return index.countBefore(maxStep) == steps.size();
        }));
    }

    void poolsGetBandsThatDoNotMeet() {
        const Scene scene = sceneOf(sample(u"views_and_pools"_s));
        const Viewport view = wholeOf(scene);
        QCOMPARE(view.world.bands.size(), 2U);
        QVERIFY(view.yOf(ArenaId{1}, 0) < view.yOf(ArenaId{0}, scene.solution().plan().arenas.front().size) - 10);
        const auto colourOf = [&](const char* name) {
            return scene.colouring().entries[itemNamed(scene.problem(), name)];
        };
        QCOMPARE(colourOf("edges"), colourOf("features"));
    }

    void coloursDoNotDependOnThePlanner() {
        QVERIFY(sceneOf(sample(u"unet"_s), "xnnpack").colouring().entries ==
                sceneOf(sample(u"unet"_s), "no-reuse").colouring().entries);
    }

    void offersOnlyColouringsThatSaySomething() {
        QCOMPARE(sceneOf(sample(u"five_boxes"_s)).colouring().offered,
                 (std::vector{ColourBy::Name, ColourBy::Size, ColourBy::Lifetime}));
        QCOMPARE(sceneOf(sample(u"transformer_block"_s), "auto", ColourBy::Module).colouring().legend.front().label,
                 "attn");
        const Document traced =
            documentOf(R"("tensors": [{"name": "a", "size": 1, "first": 0, "last": 0, "source": "net.py:7"}])");
        QCOMPARE(sceneOf(traced, "auto", ColourBy::Source).colouring().legend.front().label, "net.py:7");
    }

    void findsByNameThenOffset() {
        const Scene scene = sceneOf(documentIn("id,lower,upper,size\nbig,0,1,64\nx8,1,2,4\n8,0,1,4\n"));
        const auto found = [&](const char* query) {
            std::string names;
            for (const ItemId item : search(scene, query)) names += nameOf(scene.problem(), item) + ' ';
            return names;
        };
        QCOMPARE(found("8"), "8 big x8 ");
        QCOMPARE(found("@0x40"), "8 ");
        QCOMPARE(found("BIG"), "big ");
        QCOMPARE(found("nothing"), "");
    }
};

REGISTER_TEST(SceneTest)
#include "scene_test.moc"
