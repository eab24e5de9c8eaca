#include "tests/support/registry.h"

#include <QFileInfo>
#include <QMap>
#include <QTest>

namespace stowage::test {
namespace {

QMap<QString, TestFactory>& registeredTests() {
    static QMap<QString, TestFactory> tests;
    return tests;
}

}  // namespace

bool registerTest(const char* file, TestFactory factory) noexcept {
    registeredTests().insert(QFileInfo(QString::fromUtf8(file)).baseName(), factory);
    return true;
}

int runNamedTest(QStringList arguments) {
    const TestFactory factory = registeredTests().value(arguments.value(1));
    if (!factory) {
        qCritical() << "The first argument must be one of" << registeredTests().keys();
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(factory().get(), arguments);
}

}  // namespace stowage::test
