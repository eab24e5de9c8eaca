find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# The plain planners and the generators are built with full optimisation, since the benchmarks rest on them.
file(GLOB reference CONFIGURE_DEPENDS reference/*.cpp)
add_library(test_reference STATIC ${reference})
target_link_libraries(test_reference PUBLIC stowage_core)
stowage_unify(test_reference)

# The tests' own code need not be quick, only quick to build.
set(quickly_built -O0 -fno-sanitize=undefined)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC
    stowage_ui Stowage::core test_reference Qt6::Test rapidcheck nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" BUILD_FLAGS="${CMAKE_CXX_FLAGS}"
    PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_compile_options(test_support PRIVATE ${quickly_built})
target_precompile_headers(test_support PRIVATE
    <random> <sstream> <fmt/format.h> <QComboBox> <QProcess> support/fixtures.h support/window_driver.h)
stowage_unify(test_support)

function(stowage_add_test source)
    cmake_path(GET source STEM name)
    # AUTOMOC would compile a further, empty file for each test.
    qt_generate_moc(${source} ${name}.moc)
    set(moc ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
    add_custom_target(${name}_moc DEPENDS ${moc})
    add_executable(${name} ${source})
    add_dependencies(${name} ${name}_moc)
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    # The same flags as the precompiled header.
    target_compile_options(${name} PRIVATE ${quickly_built} -fPIC)
    add_dependencies(stowage_generated ${name}_moc)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_LOGGING_RULES=default.warning=false")
endfunction()

file(GLOB tests CONFIGURE_DEPENDS app/*_test.cpp core/*_test.cpp ui/*_test.cpp)
foreach(source IN LISTS tests)
    stowage_add_test(${source})
    cmake_path(GET source STEM name)
    target_link_libraries(${name} PRIVATE test_support)
    target_precompile_headers(${name} REUSE_FROM test_support)
    if(source MATCHES "/app/[^/]*$")
        add_dependencies(${name} stowage stowage-gui)
    endif()
endforeach()

stowage_add_test(threads/threads_test.cpp)
target_link_libraries(threads_test PRIVATE test_reference Qt6::Test)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(stowage-bench EXCLUDE_FROM_ALL ${benchmarks})
target_link_libraries(stowage-bench PRIVATE test_reference stowage_ui Qt6::Test benchmark::benchmark)
target_compile_definitions(stowage-bench PRIVATE PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(stowage-bench stowage)
stowage_unify(stowage-bench)

# Never built here, but so the linter knows how to read them.
add_library(lint_only OBJECT EXCLUDE_FROM_ALL fuzz/reader_fuzz.cpp package/example/plan_model.cpp)
target_link_libraries(lint_only PRIVATE stowage_io Stowage::core)
