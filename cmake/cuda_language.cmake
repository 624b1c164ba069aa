# Enables CUDA, for the GPU at hand or else for Hopper, unless told otherwise.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE gpus ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 90) # not cached, since backend/cub has a default of its own
  if(gpus MATCHES "GPU 0")
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()

set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
