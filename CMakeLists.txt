cmake_minimum_required(VERSION 3.25)

set(version_header "${CMAKE_CURRENT_SOURCE_DIR}/include/strake/version.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
file(STRINGS "${version_header}" version REGEX "^#define STRAKE_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version . version)
project(strake VERSION ${version} LANGUAGES C
        DESCRIPTION "Parallel algorithms for C, on a backend chosen at run time")

include(cmake/options.cmake)
set(unless_subproject OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(unless_subproject AUTO)
endif()
strake_optional_part(STRAKE_CUDA AUTO "Build the cuda backend")
strake_optional_part(STRAKE_CUB ${unless_subproject} "Build libstrake_cub.so, the cub policy")
strake_optional_part(STRAKE_MPI ${unless_subproject} "Build strake_mpi")
strake_optional_part(STRAKE_TESTS ${unless_subproject} "Build the tests")
option(STRAKE_BENCH "Build strake-bench, which needs Google Benchmark" OFF)
option(STRAKE_STATIC "Build and install libstrake.a" ON)
option(STRAKE_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(STRAKE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;$<$<BOOL:${STRAKE_WERROR}>:-Werror>>")

find_package(Threads REQUIRED)
include(cmake/cuda_headers.cmake)
message(STATUS "Strake cuda backend: ${STRAKE_HAVE_CUDA}")

# What code needs to include the library's private headers.
add_library(strake_private INTERFACE)
target_include_directories(strake_private INTERFACE "${PROJECT_SOURCE_DIR}"
                                                    "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(strake_private INTERFACE _GNU_SOURCE
                                                    STRAKE_HAVE_CUDA=$<BOOL:${STRAKE_HAVE_CUDA}>)
# A fused multiply-add would give other bits than the other backends.
target_compile_options(strake_private INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off>)

file(GLOB sources CONFIGURE_DEPENDS algorithms/*.c policy/*.c tuning/*.c tuning/tuner/*.c
     backend/*.c backend/jit/*.c backend/host/*.c backend/seq/*.c backend/cpu/*.c
     backend/cpu/threads/*.c backend/cpu/tiles/*.c backend/cpu/scan/*.c backend/cpu/sort/*.c
     backend/cpu/vector/*.c backend/jit/source/*.c backend/compiler/*.c)
add_library(strake_objects OBJECT ${sources})
target_link_libraries(strake_objects PRIVATE strake_private)
set_target_properties(strake_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                C_VISIBILITY_PRESET hidden)
set_property(SOURCE backend/describe.c PROPERTY COMPILE_DEFINITIONS
                                                STRAKE_VERSION_TEXT="${PROJECT_VERSION}")
# Calls within the library need not go through the dynamic linker's table.
target_compile_options(strake_objects PRIVATE -fno-semantic-interposition)
include(cmake/cpu.cmake)
include(cmake/kernel_texts.cmake)
strake_embed_kernels(strake_objects)

if(STRAKE_HAVE_CUDA)
  # Headers only: the driver and NVRTC are opened at run time.
  file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.c backend/cuda/looping/*.c)
  target_sources(strake_objects PRIVATE ${cuda_sources})
  target_include_directories(strake_private SYSTEM INTERFACE ${STRAKE_CUDA_INCLUDE_DIRS})
  target_compile_definitions(strake_objects
                             PRIVATE "STRAKE_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
endif()

add_library(strake SHARED $<TARGET_OBJECTS:strake_objects>)
add_library(strake_static STATIC $<TARGET_OBJECTS:strake_objects>)
set_target_properties(strake PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_options(strake PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(strake_static PROPERTIES OUTPUT_NAME strake EXCLUDE_FROM_ALL
                                               $<NOT:$<BOOL:${STRAKE_STATIC}>>)
foreach(library strake strake_static)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  # The plain flag, since finding Threads needs C or C++ enabled in the project that links.
  target_link_libraries(${library} PRIVATE -pthread ${CMAKE_DL_LIBS})
  add_library(strake::${library} ALIAS ${library})
endforeach()

if(STRAKE_CUB AND STRAKE_HAVE_CUDA AND CUDAToolkit_NVCC_EXECUTABLE
   AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
  add_subdirectory(backend/cub)
  # The library looks for plugins in its own folder.
  set_target_properties(strake_cub PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:strake>)
elseif(STRAKE_CUB)
  strake_leave_out(STRAKE_CUB "it needs the cuda backend, and nvcc 12.4 or later")
endif()

add_executable(strake-tune tools/tune.c)
target_compile_definitions(strake-tune PRIVATE _GNU_SOURCE)
target_link_libraries(strake-tune PRIVATE strake::strake)
add_executable(strake-info tools/info.c)
target_link_libraries(strake-info PRIVATE strake::strake)

if(STRAKE_MPI)
  find_package(MPI QUIET COMPONENTS C)
  if(MPI_C_FOUND)
    add_subdirectory(bindings/mpi)
  else()
    strake_leave_out(STRAKE_MPI "no MPI for C was found")
  endif()
endif()

include(bindings/fortran/target.cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bindings/python)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  include(cmake/wheel.cmake)
elseif(STRAKE_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
endif()

if(STRAKE_TESTS)
  enable_language(CXX)
  find_package(GTest QUIET)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    strake_leave_out(STRAKE_TESTS "GoogleTest was not found")
  endif()
endif()

if(STRAKE_BENCH)
  enable_language(CXX)
  add_subdirectory(bench)
endif()
