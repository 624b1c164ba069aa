find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(bench_cpu OBJECT ${sources})
target_link_libraries(bench_cpu PRIVATE bench_common OpenMP::OpenMP_CXX)
target_compile_options(bench_cpu PRIVATE -O3 -march=${STRAKE_BENCH_MARCH})
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_compile_definitions(
  bench_cpu PRIVATE "BENCH_PEER_COMPILER=\"${compiler} -O3 -march=${STRAKE_BENCH_MARCH}\"")

if(cccl_includes)
  target_include_directories(bench_cpu SYSTEM PRIVATE ${cccl_includes})
  target_compile_definitions(bench_cpu PRIVATE BENCH_HAVE_THRUST
                                               THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
endif()

if(TARGET TBB::tbb)
  target_link_libraries(bench_cpu PRIVATE TBB::tbb)
  target_compile_definitions(bench_cpu PRIVATE BENCH_HAVE_TBB)
else()
  # libstdc++ would otherwise use TBB whenever its headers exist.
  target_compile_definitions(bench_cpu PRIVATE _GLIBCXX_USE_TBB_PAR_BACKEND=0)
endif()

find_path(IPS4O_INCLUDE_DIR ips4o.hpp)
if(IPS4O_INCLUDE_DIR)
  target_include_directories(bench_cpu SYSTEM PRIVATE ${IPS4O_INCLUDE_DIR})
  target_compile_definitions(bench_cpu PRIVATE BENCH_HAVE_IPS4O)
  target_link_libraries(bench_cpu PRIVATE atomic) # it swaps 16 bytes at once
endif()

find_package(hwy QUIET GLOBAL)
if(TARGET hwy::hwy_contrib)
  target_link_libraries(bench_cpu PRIVATE hwy::hwy_contrib hwy::hwy)
  # The run path finds a bundled library only if strake-bench itself names it.
  target_link_options(bench_cpu INTERFACE $<$<BOOL:${STRAKE_BENCH_BUNDLE}>:LINKER:--no-as-needed>)
  target_compile_definitions(bench_cpu PRIVATE BENCH_HAVE_VQSORT)
endif()

if(STRAKE_BENCH_X86_SIMD_SORT)
  target_include_directories(bench_cpu SYSTEM PRIVATE ${STRAKE_BENCH_X86_SIMD_SORT}/src)
  target_compile_definitions(bench_cpu PRIVATE BENCH_HAVE_X86_SIMD_SORT)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC warns about the temporaries that it makes for a parallel inscan.
  set_source_files_properties(scan.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
  # And about its own AVX-512 intrinsics, which x86-simd-sort uses.
  set_source_files_properties(
    sort_peers.cpp PROPERTIES COMPILE_OPTIONS "-Wno-maybe-uninitialized;-Wno-uninitialized")
endif()
