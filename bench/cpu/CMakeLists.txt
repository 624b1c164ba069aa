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

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC warns about the temporaries that it makes for a parallel inscan.
  set_source_files_properties(scan.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
