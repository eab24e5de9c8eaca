// Measures the longest turn of the event loop that an action causes, with a graph of 100,000 operators open. The time
// is that on the clock, and `cpu_ms` leaves out the time for which the GUI thread was waiting for a core.
#include "core/io/export.h"
#include "tests/bench/bench.h"
#include "tests/bench/open_window.h"
#include "ui/compare/compare_tab.h"
#include "ui/graph/graph_tab.h"
#include "ui/panels/find_box.h"
#include "ui/panels/tensor_model.h"
#include "ui/panels/tensor_table.h"
#include "ui/window/side_panel.h"

#include <QElapsedTimer>
#include <QTest>
#include <QThread>

#include <ctime>
#include <random>

namespace stowage::bench {
namespace {

using namespace ui;
using namespace Qt::StringLiterals;

// Makes a chain of layers with residual connections, whose names are as long as an exporter's.
Document layeredGraph(std::size_t ops) {
    constexpr std::array types{"LayerNorm", "MatMul", "Softmax", "MatMul", "Add", "LayerNorm", "Gemm", "Gelu", "Add"};
    constexpr std::size_t residualLength = 4;
    std::mt19937_64 random(ops);
    Document document{.name = "layers"};
    document.tensors.append({.name = "input", .size = 4096, .role = Role::Input});
    for (std::size_t step = 0; step < ops; ++step) {
        const std::string type = types[step % types.size()];
        const std::string name = fmt::format("/model/layers.{}/{}_{}", step / types.size(), type, step % types.size());
        const Bytes size = 1024 * std::uniform_int_distribution<Bytes>(1, 1024)(random);
        Op op{.name = name, .type = type, .inputs = {static_cast<TensorId>(step)}};
        if (type == "Add") op.inputs.push_back(static_cast<TensorId>(step - residualLength));
        op.outputs = {document.tensors.append({.name = name + "_output_0", .size = size})};
        document.ops.append(std::move(op));
    }
    return document;
}

void require(const Status& status) {
    if (!status) throw std::runtime_error(status.error().message);
}

double threadSeconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

struct LongestTurn {
    double wallSeconds = 0;
    double cpuSeconds = 0;

    void include(const std::function<void()>& turn) {
        const double cpuBefore = threadSeconds();
        wallSeconds = std::max(wallSeconds, secondsFor(turn));
        cpuSeconds = std::max(cpuSeconds, threadSeconds() - cpuBefore);
    }
};

struct GraphWindow : OpenWindow {
    GraphWindow() {
        require(saveDocument(layeredGraph(100'000), path.toStdString()));
        bench.planJob.setContext({.search = {.effort = 0.01}});  // A longer search would only add idle turns.
        window.activateWindow();
        run([this] { bench.loader.open(path); });
    }

    template <class Widget>
    Widget& find() const {
        return *window.findChild<Widget*>();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::keyClick(window.focusWidget(), key, modifiers);
    }

    void selectOneTensor() { bench.selection.set({TensorId{50'000}}); }

    void showPanels(bool shown) const {
        for (QAction* command : window.body().panelCommands()) {
            if (command->isChecked() != shown) command->trigger();
        }
    }

    bool isWorking() {
        return bench.isBusy() || (compare.isVisible() && !compare.isReady()) ||
               (graph.isVisible() && graph.canvas().graph().wholeScene() != bench.planJob.scene());
    }

    // Acts, and then turns the event loop until the window has been idle for a while.
    LongestTurn run(const std::function<void()>& action, int idleMilliseconds = 150) {
        LongestTurn longest;
        longest.include(action);
        QElapsedTimer idle;
        for (idle.start(); idle.elapsed() < idleMilliseconds; QThread::msleep(1)) {
            longest.include([] { QApplication::processEvents(); });
            if (isWorking()) idle.restart();
        }
        return longest;
    }

    const CompareTab& compare = find<CompareTab>();
    const GraphTab& graph = find<GraphTab>();
    QString path = folder.filePath(u"layers.json"_s);
};

struct Action {
    const char* name;
    void (*perform)(GraphWindow&);
    void (*prepare)(GraphWindow&) = [](GraphWindow&) {};
    int idleMilliseconds = 150;
};

void moveTensorEnd(GraphWindow& user) {
    user.selectOneTensor();
    user.press(Qt::Key_Right, Qt::ShiftModifier);
}

// Every later tensor gets a new id, so the first is the slowest to delete.
template <std::uint32_t Index>
void deleteTensor(GraphWindow& user) {
    user.bench.selection.set({TensorId{Index}});
    user.press(Qt::Key_Delete);
}

void renameTensor(GraphWindow& user) {
    const TensorId id{50'000};
    const QString name = QString::fromStdString(user.bench.session.document().tensors[id].name);
    require(user.bench.editor.setField(id, Field::Name, name + u'x'));
}

void undo(GraphWindow& user) {
    user.press(Qt::Key_Z, Qt::ControlModifier);
}

void save(GraphWindow& user) {
    user.press(Qt::Key_S, Qt::ControlModifier);
}

void selectAll(GraphWindow& user) {
    user.press(Qt::Key_A, Qt::ControlModifier);
}

void findText(GraphWindow& user) {
    user.find<FindBox>().setText(u"softmax"_s);
    QTest::keyClick(&user.find<FindBox>(), Qt::Key_Return);
}

template <TensorModel::Column Column>
void sortBy(GraphWindow& user) {
    user.find<TensorTable>().sortByColumn(Column, Qt::DescendingOrder);
}

template <Qt::Key Digit>
void switchTab(GraphWindow& user) {
    user.press(Digit, Qt::ControlModifier);
}

template <SidePanel::Page Page>
void showPage(GraphWindow& user) {
    user.find<SidePanel>().showPage(Page);
}

constexpr std::array actions{
    Action{"open_panels", [](GraphWindow& user) { user.showPanels(true); },
           [](GraphWindow& user) { user.showPanels(false); }},
    Action{"advice_page", showPage<SidePanel::Page::Advice>},
    Action{"planners_page", showPage<SidePanel::Page::Planners>},
    Action{"select_one", [](GraphWindow& user) { user.selectOneTensor(); }, showPage<SidePanel::Page::Tensor>},
    Action{"select_all", selectAll},
    Action{"find", findText},
    Action{"find_next", [](GraphWindow& user) { user.press(Qt::Key_F3); }, findText},
    Action{"sort_by_size", sortBy<TensorModel::Size>},
    Action{"sort_by_name", sortBy<TensorModel::Name>},
    Action{"change_colours", [](GraphWindow& user) { user.bench.planJob.setColourBy(ColourBy::Size); }},
    Action{"change_planner", [](GraphWindow& user) { user.press(Qt::Key_BracketRight); }},
    Action{"compare_tab", switchTab<Qt::Key_2>},
    Action{"graph_tab", switchTab<Qt::Key_3>},
    Action{"unfold_graph", [](GraphWindow& user) { user.press(Qt::Key_M); }, switchTab<Qt::Key_3>},
    Action{"peak_in_graph", [](GraphWindow& user) { user.press(Qt::Key_P); }, switchTab<Qt::Key_3>},
    Action{"plan_tab", switchTab<Qt::Key_1>, switchTab<Qt::Key_3>},
    Action{"allocators_tab", switchTab<Qt::Key_4>},
    Action{"edit_and_backup", moveTensorEnd, sortBy<TensorModel::Name>, 2500},
    Action{"undo", undo, moveTensorEnd},
    Action{"save", save, moveTensorEnd},
    Action{"rename", renameTensor},
    Action{"add_tensor", [](GraphWindow& user) { user.press(Qt::Key_T, Qt::ControlModifier); }},
    Action{"delete_tensor", deleteTensor<50'000>},
    Action{"delete_first_tensor", deleteTensor<0>},
    Action{"undo_delete", undo, deleteTensor<50'000>},
    Action{"open_another", [](GraphWindow& user) { user.bench.loader.open(user.path); }, save},
};

void longestTurn(benchmark::State& state, GraphWindow& user, const Action& action) {
    while (state.KeepRunning()) {
        user.run([&] {
            user.window.body().showTab("plan");
            user.window.body().currentTab().fit();
            user.showPanels(true);
            user.bench.selection.clear();
        });
        user.run([&] { action.prepare(user); });
        const LongestTurn longest = user.run([&] { action.perform(user); }, action.idleMilliseconds);
        state.SetIterationTime(longest.wallSeconds);
        state.counters["cpu_ms"] = 1000 * longest.cpuSeconds;
    }
}

}  // namespace

void addEventLoopBenchmarks() {
    // The actions share a window, since opening the file takes longer than most of them.
    const auto user = std::make_shared<std::optional<GraphWindow>>();
    for (const Action& action : actions) {
        const auto run = [user, &action](benchmark::State& state) {
            longestTurn(state, *user ? **user : user->emplace(), action);
        };
        benchmark::RegisterBenchmark(fmt::format("longest_turn/{}", action.name).c_str(), run)
            ->Iterations(1)
            ->UseManualTime();
    }
}

}  // namespace stowage::bench
