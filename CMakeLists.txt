cmake_minimum_required(VERSION 3.25)
project(Stowage VERSION 0.1.0 DESCRIPTION "A workbench for planning the memory of ML models" LANGUAGES CXX)

option(STOWAGE_GUI "Build the window; needs Qt 6" ON)
option(STOWAGE_TESTS "Build the tests and benchmarks; needs the window" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        ${CCACHE})
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

# All that must exist before clang-tidy can read the sources.
add_custom_target(generated_sources)

add_subdirectory(core)
if(STOWAGE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
if(STOWAGE_GUI AND STOWAGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(GNUInstallDirs)
install(DIRECTORY resources/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/stowage)
