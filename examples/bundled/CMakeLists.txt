# A program that needs no compiler where it runs. This builds alone too, against an installed Strake.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET strake::strake)
  project(bundled C)
  find_package(strake REQUIRED)
endif()
set(KERNEL_TARGETS "x86-64" CACHE STRING "What the example's bundle is for: sm_90;x86-64-v3, say")

add_executable(example-bundled main.c step.c)
target_link_libraries(example-bundled PRIVATE strake::strake)
strake_embed(example-bundled particle.h)
strake_bundle(example-bundled TARGETS ${KERNEL_TARGETS} FUNCTION rehearse SOURCES step.c)
