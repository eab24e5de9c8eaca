# Gives Stowage::core. The library is static, so what it links must be found too.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(ICU COMPONENTS uc)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/StowageTargets.cmake)
