cmake_minimum_required(VERSION 3.25)
project(PlanModel LANGUAGES CXX)

if(STOWAGE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Stowage GIT_REPOSITORY ${STOWAGE_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Stowage)
else()
    find_package(Stowage REQUIRED)
endif()

add_executable(plan_model plan_model.cpp)
target_link_libraries(plan_model PRIVATE Stowage::core)
