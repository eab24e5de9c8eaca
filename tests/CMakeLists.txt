find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC stowage_ui Qt6::Test rapidcheck nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_precompile_headers(test_support PRIVATE
    <algorithm> <functional> <map> <random> <span> <sstream> <stop_token> <fmt/format.h> <tl/expected.hpp>
    <QMainWindow> <QSettings> <QTemporaryDir> <QTest> <QUndoStack>)

file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
foreach(source IN LISTS tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE test_support)
    target_precompile_headers(${name} REUSE_FROM test_support)
    # The same flags as the precompiled header; and the tests' own code need not be quick, only quick to build.
    target_compile_options(${name} PRIVATE -O0 -fPIC)
    add_dependencies(generated_sources ${name}_autogen)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_LOGGING_RULES=default.warning=false")
endforeach()
target_compile_options(test_support PRIVATE -O0)
add_dependencies(cli_test stowage stowage-gui)

# The plain planners are built with full optimisation, since the benchmarks measure against them.
file(GLOB reference CONFIGURE_DEPENDS reference/*.cpp)
add_library(test_reference STATIC ${reference})
target_link_libraries(test_reference PUBLIC Stowage::core)
target_link_libraries(test_support PUBLIC test_reference)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(stowage-bench EXCLUDE_FROM_ALL ${benchmarks})
target_link_libraries(stowage-bench PRIVATE test_reference stowage_ui Qt6::Test benchmark::benchmark)
target_compile_definitions(stowage-bench PRIVATE PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(stowage-bench stowage)
