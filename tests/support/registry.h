#pragma once

#include <QObject>

#include <memory>

// The tests of one folder share a program, which saves most of the time that it takes to compile and link them.
#define REGISTER_TEST(Class) const bool isRegistered##Class = stowage::test::registerTest<Class>(__FILE__);

namespace stowage::test {

using TestFactory = std::unique_ptr<QObject> (*)();

// The test is named after its file, as in "formats_test".
bool registerTest(const char* file, TestFactory factory) noexcept;

template <typename Test>
bool registerTest(const char* file) noexcept {
    return registerTest(file, []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); });
}

// Runs the test that the first argument names, and passes the other arguments on to Qt Test.
int runNamedTest(QStringList arguments);

}  // namespace stowage::test
