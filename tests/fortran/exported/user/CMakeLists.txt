cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES Fortran)

find_package(solver REQUIRED)
add_executable(user user.f90)
target_link_libraries(user PRIVATE solver::solver)
