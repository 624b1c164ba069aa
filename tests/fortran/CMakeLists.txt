# A Fortran-only user of an installed Strake.
cmake_minimum_required(VERSION 3.25)
project(strake_fortran_tests LANGUAGES Fortran)

find_package(strake REQUIRED COMPONENTS fortran)
add_executable(module-test module_test.f90)
target_link_libraries(module-test PRIVATE strake::fortran)
add_executable(released-test released_test.f90)
target_link_libraries(released-test PRIVATE strake::fortran)
