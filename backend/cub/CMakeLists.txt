# Builds as part of Strake, or alone against an installed one.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(strake_cub LANGUAGES CXX)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_package(strake REQUIRED)
  find_package(CUDAToolkit 12.4 REQUIRED)
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
# The GPUs at hand; without one, Hopper, and PTX that the driver compiles for any other.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE gpus ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90)
  if(gpus MATCHES "GPU 0")
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
enable_language(CXX)
enable_language(CUDA)

add_library(strake_cub MODULE radix.cu scan.cu fill.cu move.cu call.cpp policy.cpp sort.cpp)
set_target_properties(
  strake_cub
  PROPERTIES CUDA_RUNTIME_LIBRARY Static
             CUDA_VISIBILITY_PRESET hidden
             CXX_VISIBILITY_PRESET hidden
             LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Strake's headers only: the library hands a plugin its functions.
target_include_directories(
  strake_cub PRIVATE "$<TARGET_PROPERTY:strake::strake,INTERFACE_INCLUDE_DIRECTORIES>")
target_include_directories(strake_cub SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(strake_cub PRIVATE CCCL_DISABLE_NVTX NVTX_DISABLE)
# The host side of these files only launches kernels, and is slow to optimise.
set(nvcc_options -Xcompiler=-Wall,-Wextra,-Og $<$<BOOL:${STRAKE_WERROR}>:-Werror=all-warnings>)
string(REGEX REPLACE "-O[0-3]" "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
target_compile_options(strake_cub PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
target_link_libraries(strake_cub PRIVATE ${CMAKE_DL_LIBS})
target_link_options(strake_cub PRIVATE "LINKER:--no-undefined"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(GNUInstallDirs)
  install(TARGETS strake_cub LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
