# The bundled example as a less tidy project would have it: its calls in a static library of C++, a
# unity build with coverage, and the bundle asked for from another folder.
cmake_minimum_required(VERSION 3.25)
project(embedding C CXX)
find_package(strake REQUIRED)
set(CMAKE_UNITY_BUILD ON)

add_library(calls STATIC calls.cpp "${EXAMPLE}/step.c")
target_include_directories(calls PRIVATE "${EXAMPLE}")
target_link_libraries(calls PUBLIC strake::strake)
target_compile_options(calls PRIVATE --coverage)
target_link_options(calls PUBLIC --coverage)
strake_embed(calls BASE_DIRECTORY "${EXAMPLE}" particle.h step.h)
add_subdirectory(bundle)

# The bundle's maker needs this too, though it comes later.
add_library(late STATIC late.c)
target_link_libraries(calls PRIVATE late)

add_executable(app "${EXAMPLE}/main.c")
target_link_libraries(app PRIVATE calls)
