cmake_minimum_required(VERSION 3.25)
project(Stowage VERSION 0.1.0 DESCRIPTION "A workbench for planning the memory of ML models" LANGUAGES CXX)

option(STOWAGE_CLI "Build the stowage command; needs CLI11" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_GUI "Build the window; needs Qt 6 and the command" ${STOWAGE_CLI})
option(STOWAGE_TESTS "Build the tests and benchmarks; needs the window" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_FUZZ "Build the fuzzers; needs Clang" OFF)
option(STOWAGE_UNITY "Compile each folder as one unit, which halves a full build" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
include(GNUInstallDirs)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        ${CCACHE})
endif()

# With GNU ld, linking the tests is a sixth of a sanitised build.
find_program(MOLD mold)
if(MOLD AND PROJECT_IS_TOP_LEVEL)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold STOWAGE_USES_MOLD)
    add_link_options($<$<BOOL:${STOWAGE_USES_MOLD}>:-fuse-ld=mold>)
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

# Makes each folder of a target one unit. The private names of the files in one folder must then differ.
function(stowage_unify target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${STOWAGE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# All that must exist before clang-tidy can read the sources.
add_custom_target(stowage_generated)

add_subdirectory(core)
if(STOWAGE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
    add_subdirectory(ui)
endif()
if(STOWAGE_CLI OR STOWAGE_GUI)
    add_subdirectory(app)
endif()
if(STOWAGE_GUI AND STOWAGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(STOWAGE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(resources/packaging/Package.cmake)
endif()
