set(STRAKE_BENCH_MARCH native CACHE STRING "The CPU peers' -march value")
set(STRAKE_BENCH_CCCL "" CACHE PATH "A CCCL install or checkout to race beside the toolkit's")
set(STRAKE_BENCH_X86_SIMD_SORT "" CACHE PATH "A checkout of x86-simd-sort, to add it as a peer")
option(STRAKE_BENCH_TBB "Compare with TBB and std::execution if TBB is found" ON)
option(STRAKE_BENCH_BUNDLE "Copy Google Benchmark, TBB and Highway beside strake-bench" OFF)

set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)
include(cccl.cmake)
if(STRAKE_HAVE_CUDA AND CUDAToolkit_NVCC_EXECUTABLE)
  include(gpu/language.cmake)
  set(with_gpu_cells ON)
endif()

add_library(bench_common INTERFACE)
target_include_directories(bench_common INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_common INTERFACE strake)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_executable(strake-bench main.cpp ${harness_sources})
target_link_libraries(strake-bench PRIVATE bench_common bench_cpu benchmark::benchmark)

if(STRAKE_BENCH_TBB)
  find_package(TBB QUIET)
endif()
add_subdirectory(cpu)

if(with_gpu_cells)
  add_subdirectory(gpu)
  target_compile_definitions(strake-bench PRIVATE BENCH_HAVE_GPU)
endif()

if(STRAKE_BENCH_BUNDLE)
  include(bundle.cmake)
endif()

add_executable(strake-bench-startup startup.c)
target_compile_definitions(strake-bench-startup PRIVATE _GNU_SOURCE)
target_link_libraries(strake-bench-startup PRIVATE strake::strake)
