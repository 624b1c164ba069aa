# Sets cccl_includes to the folders that hold CUB, Thrust and libcu++, or to nothing.
set(cccl_includes "")
if(STRAKE_BENCH_CCCL)
  set(roots "${STRAKE_BENCH_CCCL}")
else()
  find_package(CUDAToolkit QUIET) # Thrust is a CPU peer even without the cuda backend
  set(roots ${CUDAToolkit_INCLUDE_DIRS})
endif()

foreach(root IN LISTS roots)
  if(EXISTS "${root}/thrust/thrust/version.h")
    set(cccl_includes "${root}/thrust" "${root}/cub" "${root}/libcudacxx/include")
  endif()
  foreach(folder "${root}" "${root}/cccl" "${root}/include" "${root}/include/cccl")
    if(EXISTS "${folder}/thrust/version.h")
      set(cccl_includes "${folder}")
    endif()
  endforeach()
endforeach()

if(STRAKE_BENCH_CCCL AND NOT cccl_includes)
  message(FATAL_ERROR "STRAKE_BENCH_CCCL: no thrust/version.h under ${STRAKE_BENCH_CCCL}")
endif()
message(STATUS "strake-bench CCCL: ${cccl_includes}")
