file(GLOB sources CONFIGURE_DEPENDS *.cu)

# Most of each file's time goes to CUB's and Thrust's headers.
option(STRAKE_BENCH_UNITY "Compile the GPU cells as one file, which is quicker on few cores" OFF)
if(STRAKE_BENCH_UNITY)
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  string(CONCAT includes ${sources})
  set(sources "${CMAKE_CURRENT_BINARY_DIR}/all.cu")
  file(CONFIGURE OUTPUT "${sources}" CONTENT "${includes}")
endif()

add_library(bench_gpu OBJECT buffer.cpp ${sources})
target_link_libraries(bench_gpu PRIVATE bench_common CUDA::cudart_static ${CMAKE_DL_LIBS})

# nvcc finds the toolkit's CCCL by itself, and only -I comes before that.
if(STRAKE_BENCH_CCCL)
  target_include_directories(bench_gpu BEFORE PRIVATE ${cccl_includes})
endif()

set(nvcc_options --extended-lambda -Xcompiler=-Wall,-Wextra)
if(STRAKE_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()
target_compile_options(bench_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
