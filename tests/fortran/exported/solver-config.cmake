include(CMakeFindDependencyMacro)
find_dependency(strake COMPONENTS fortran)
include("${CMAKE_CURRENT_LIST_DIR}/solver-targets.cmake")
