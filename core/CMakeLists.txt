find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Threads REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_program(FLATC flatc REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(file_schema ${CMAKE_CURRENT_SOURCE_DIR}/io/tflite/tflite.fbs)
set(options_schema ${CMAKE_CURRENT_SOURCE_DIR}/tflite/tflite_options.fbs)
# The options outlive the file's bytes, so they need the object API, which copies them.
add_custom_command(
    OUTPUT ${generated}/tflite_generated.h ${generated}/tflite_options_generated.h
    COMMAND ${FLATC} --cpp --cpp-std c++17 -I ${CMAKE_CURRENT_SOURCE_DIR}/tflite -o ${generated} ${file_schema}
    COMMAND ${FLATC} --cpp --cpp-std c++17 --gen-object-api -o ${generated} ${options_schema}
    DEPENDS ${file_schema} ${options_schema})
set(executorch_schema ${CMAKE_CURRENT_SOURCE_DIR}/io/executorch/executorch.fbs)
add_custom_command(
    OUTPUT ${generated}/executorch_generated.h
    COMMAND ${FLATC} --cpp --cpp-std c++17 -o ${generated} ${executorch_schema}
    DEPENDS ${executorch_schema})
add_custom_target(schemas DEPENDS ${generated}/tflite_generated.h ${generated}/executorch_generated.h)
add_dependencies(stowage_generated schemas)

# Without this, GCC inlines no function of position-independent code that a shared library could replace.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# Globbed, so that a new planner or format is one file and one row in its table.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS io/*.cpp pipeline/*.cpp classroom/*.cpp)
list(REMOVE_ITEM sources ${io_sources} ${CMAKE_CURRENT_SOURCE_DIR}/api/memory_plan.cpp)

# Models, planners and analyses, which know nothing of files.
add_library(stowage_core STATIC ${sources})
add_dependencies(stowage_core schemas)
target_include_directories(stowage_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(stowage_core PUBLIC fmt::fmt Threads::Threads $<BUILD_INTERFACE:tl::expected>)
target_include_directories(stowage_core SYSTEM PRIVATE ${generated} ${FLATBUFFERS_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR})
set_target_properties(stowage_core PROPERTIES EXPORT_NAME internal_core)
stowage_unify(stowage_core)
stowage_precompile(stowage_core
    <algorithm> <array> <functional> <map> <memory> <optional> <ostream> <span> <stop_token> <string> <vector>
    <fmt/format.h> <tl/expected.hpp> lower/problem.h)

# The readers and writers.
add_library(stowage_io STATIC ${io_sources})
target_include_directories(stowage_io SYSTEM PRIVATE
    ${generated} ${FLATBUFFERS_INCLUDE_DIR} ${ISAL_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(stowage_io
    PUBLIC stowage_core
    PRIVATE ${ISAL_LIBRARY} ICU::uc $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(stowage_io PROPERTIES EXPORT_NAME internal_io)
# FlexBuffers can read text as a number. Stowage never asks for that, and this spares it the library behind the headers.
set_source_files_properties(io/tflite/custom_options.cpp PROPERTIES
    COMPILE_DEFINITIONS FLATBUFFERS_LOCALE_INDEPENDENT=0)
stowage_unify(stowage_io)
target_precompile_headers(stowage_io REUSE_FROM stowage_core)

file(GLOB_RECURSE samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/samples/*)
set(embed_samples ${CMAKE_CURRENT_SOURCE_DIR}/classroom/embed_samples.cmake)
add_custom_command(
    OUTPUT ${generated}/samples.cpp
    COMMAND ${CMAKE_COMMAND} -DSAMPLES=${PROJECT_SOURCE_DIR}/samples -DOUTPUT=${generated}/samples.cpp -P ${embed_samples}
    DEPENDS ${samples} ${embed_samples})
target_sources(stowage_io PRIVATE ${generated}/samples.cpp)
set_source_files_properties(${generated}/samples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What other projects link. All of the above is private to this one.
add_library(stowage_api STATIC api/memory_plan.cpp)
add_library(Stowage::core ALIAS stowage_api)
set_target_properties(stowage_api PROPERTIES EXPORT_NAME core OUTPUT_NAME stowage)
target_sources(stowage_api PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/stowage/stowage.h)
target_compile_features(stowage_api PUBLIC cxx_std_17)
target_link_libraries(stowage_api PRIVATE stowage_io)
