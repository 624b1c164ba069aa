# A library that links strake::fortran, and installs a CMake package of its own.
cmake_minimum_required(VERSION 3.25)
project(solver LANGUAGES Fortran)

if(STRAKE_SOURCE)
  add_subdirectory("${STRAKE_SOURCE}" strake)
else()
  find_package(strake REQUIRED COMPONENTS fortran)
endif()
add_library(solver STATIC solver.f90)
target_link_libraries(solver PUBLIC strake::fortran)

install(TARGETS solver EXPORT solver INCLUDES DESTINATION include)
install(FILES "${PROJECT_BINARY_DIR}/solver.mod" DESTINATION include)
install(EXPORT solver NAMESPACE solver:: FILE solver-targets.cmake DESTINATION lib/cmake/solver)
install(FILES solver-config.cmake DESTINATION lib/cmake/solver)
