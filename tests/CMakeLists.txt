find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# clang-tidy looks for its settings beside each unit, and the unit of a folder is generated in the build tree.
configure_file(.clang-tidy .clang-tidy COPYONLY)

# The plain planners and the generators are built with full optimisation, since the benchmarks rest on them.
file(GLOB reference CONFIGURE_DEPENDS reference/*.cpp)
add_library(test_reference STATIC ${reference})
target_link_libraries(test_reference PUBLIC stowage_core)
stowage_unify(test_reference)

# The helpers in support/window_*.cpp drive the window. All the others need only the core and Qt Test.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB window_support CONFIGURE_DEPENDS support/window_*.cpp)
list(REMOVE_ITEM support ${window_support})

add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC
    stowage_io Stowage::core test_reference Qt6::Test rapidcheck nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
    QT_NO_CAST_FROM_ASCII QT_NO_EMIT
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" BUILD_FLAGS="${CMAKE_CXX_FLAGS}"
    PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_compile_options(test_support PRIVATE ${STOWAGE_QUICK_BUILD_FLAGS})
stowage_precompile(test_support <random> <sstream> <fmt/format.h> <QTest> support/fixtures.h)
stowage_unify(test_support)

# Makes one program of the given sources, and one test of each that is named *_test.cpp.
function(stowage_add_test_program program)
    add_executable(${program} ${ARGN})
    target_include_directories(${program} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    # A program must have the same flags as the library whose precompiled header it reuses.
    set_target_properties(${program} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${program} PRIVATE ${STOWAGE_QUICK_BUILD_FLAGS} ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

    set(tests ${ARGN})
    list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS tests)
        cmake_path(GET source STEM name)
        # AUTOMOC would compile a further, empty file for each program.
        qt_generate_moc(${source} ${name}.moc)
        add_custom_target(${name}_moc DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
        add_dependencies(stowage_generated ${name}_moc)
        add_dependencies(${program} ${name}_moc)

        # Any warning that Qt Test prints fails the test. A test announces one that it expects with QTest::ignoreMessage.
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_LOGGING_RULES="
            FAIL_REGULAR_EXPRESSION "QWARN +:;QCRITICAL *:")
    endforeach()
endfunction()

# Makes a program such as "io_tests" of each folder that has tests. Each links `helpers`, and needs the targets named
# after that.
function(stowage_add_tests root helpers)
    file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${root}/*_test.cpp)
    list(TRANSFORM tests REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
        cmake_path(GET folder FILENAME name)
        file(GLOB sources ${folder}/*_test.cpp)
        stowage_add_test_program(${name}_tests ${sources})
        stowage_unify(${name}_tests)
        # GCC takes a source that a unit includes for a header.
        target_compile_options(${name}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
        target_sources(${name}_tests PRIVATE main.cpp)
        target_link_libraries(${name}_tests PRIVATE ${helpers})
        target_precompile_headers(${name}_tests REUSE_FROM ${helpers})
        add_dependencies(${name}_tests ${helpers} ${ARGN})
    endforeach()
endfunction()

stowage_add_tests(core test_support)

# This one links little, so that the build under TSan stays short.
stowage_add_test_program(threads_tests threads/threads_test.cpp support/registry.cpp main.cpp)
target_link_libraries(threads_tests PRIVATE test_reference Qt6::Test)

# These are never built here. The target only tells the linter how to read them.
add_library(lint_only OBJECT EXCLUDE_FROM_ALL fuzz/reader_fuzz.cpp package/example/plan_model.cpp)
target_link_libraries(lint_only PRIVATE stowage_io Stowage::core)

if(NOT STOWAGE_GUI)
    return()
endif()

add_library(test_window_support STATIC ${window_support})
target_link_libraries(test_window_support PUBLIC test_support stowage_ui)
target_compile_options(test_window_support PRIVATE ${STOWAGE_QUICK_BUILD_FLAGS})
stowage_precompile(test_window_support
    <random> <sstream> <fmt/format.h> <QComboBox> <QProcess> <QTest> support/window_driver.h)
stowage_unify(test_window_support)

stowage_add_tests(ui test_window_support)
stowage_add_tests(app test_window_support stowage stowage-gui)

find_package(benchmark REQUIRED)
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(stowage-bench EXCLUDE_FROM_ALL ${benchmarks})
target_link_libraries(stowage-bench PRIVATE test_reference stowage_ui Qt6::Test benchmark::benchmark)
target_compile_definitions(stowage-bench PRIVATE PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(stowage-bench stowage)
stowage_unify(stowage-bench)
