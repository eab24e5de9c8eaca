#include "tests/bench/bench.h"

#include <QApplication>
#include <QLoggingCategory>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules(QStringLiteral("default.warning=false"));
    const QApplication application(argc, argv);
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    stowage::bench::addPlannerBenchmarks();
    stowage::bench::addCanvasBenchmarks();
    stowage::bench::addEditingBenchmarks();
    stowage::bench::addBuddyBenchmarks();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
