#include "tests/bench/bench.h"

#include <QApplication>
#include <QLoggingCategory>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules(QStringLiteral("default.warning=false"));
    const QApplication application(argc, argv);
    benchmark::Initialize(&argc, argv);
    const auto isOption = [](std::string_view word) { return word.starts_with('-'); };
    if ((argc > 3 || std::any_of(argv + 1, argv + argc, isOption)) &&
        benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    stowage::bench::addPlannerBenchmarks();
    stowage::bench::addSearchBenchmarks(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
    stowage::bench::addCanvasBenchmarks();
    stowage::bench::addEditingBenchmarks();
    stowage::bench::addEventLoopBenchmarks();
    stowage::bench::addAllocatorBenchmarks();
    stowage::bench::addTraceBenchmarks();
    stowage::bench::addExplainBenchmarks();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();  // Some of them own a window, which must go before the application.
    return 0;
}
