find_package(CLI11 REQUIRED)

add_library(stowage_arguments STATIC arguments.cpp)
target_link_libraries(stowage_arguments PUBLIC stowage_io CLI11::CLI11)
target_compile_definitions(stowage_arguments PRIVATE STOWAGE_VERSION="${PROJECT_VERSION}")
# CLI11 takes long to optimise, for no gain.
target_compile_options(stowage_arguments PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(stowage stowage_main.cpp ${commands})
target_link_libraries(stowage PRIVATE stowage_arguments)
stowage_unify(stowage)

if(STOWAGE_GUI)
    add_executable(stowage-gui stowage_gui_main.cpp)
    target_link_libraries(stowage-gui PRIVATE stowage_arguments stowage_ui)
endif()
