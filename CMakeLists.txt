cmake_minimum_required(VERSION 3.25)
project(Stowage VERSION 0.1.0 DESCRIPTION "A workbench for planning the memory of ML models" LANGUAGES CXX)

option(STOWAGE_CLI "Build the stowage command; needs CLI11" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_GUI "Build the window; needs Qt 6 and the command" ${STOWAGE_CLI})
set(tests_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND STOWAGE_GUI)
    set(tests_by_default ON)
endif()
option(STOWAGE_TESTS "Build the tests; needs Qt Test. Without the window, only the core is tested" ${tests_by_default})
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

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
    # Designated initialisers leave fields at their defaults on purpose.
    add_compile_options(-Wno-missing-field-initializers)
    # These flags are for code that need not run quickly, only compile quickly.
    set(STOWAGE_QUICK_BUILD_FLAGS -O0 -fno-sanitize=undefined)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Clang would reject a precompiled header from ccache once the times of its sources have changed.
    add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
    # In libstdc++ 12, std::stable_sort calls a deprecated function, and Clang blames the caller.
    include(CheckCXXSourceCompiles)
    block()
        set(CMAKE_REQUIRED_FLAGS -Werror=deprecated-declarations)
        check_cxx_source_compiles("#include <algorithm>
            int main() { int numbers[2] = {}; std::stable_sort(numbers, numbers + 2); }" STOWAGE_SORTS_WITHOUT_WARNING)
    endblock()
    if(NOT STOWAGE_SORTS_WITHOUT_WARNING)
        add_compile_options(-Wno-deprecated-declarations)
    endif()
endif()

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

# Precompiles the given headers. The project's own are left out of a file-by-file build, where they would hide a
# missing include.
function(stowage_precompile target)
    set(headers ${ARGN})
    if(NOT STOWAGE_UNITY)
        list(FILTER headers INCLUDE REGEX "^<")
    endif()
    target_precompile_headers(${target} PRIVATE ${headers})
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
if(STOWAGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(STOWAGE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(resources/packaging/Package.cmake)
endif()
