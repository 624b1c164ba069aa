# Sets STRAKE_HAVE_CUDA and STRAKE_CUDA_INCLUDE_DIRS. The cuda backend is built from headers alone,
# which come from the CUDA Toolkit, or in a wheel's build from NVIDIA's own wheels.
set(STRAKE_HAVE_CUDA OFF)
if(NOT STRAKE_CUDA)
  return()
endif()

find_package(CUDAToolkit 12.0 QUIET)
if(CUDAToolkit_FOUND)
  set(STRAKE_HAVE_CUDA ON)
  set(STRAKE_CUDA_INCLUDE_DIRS ${CUDAToolkit_INCLUDE_DIRS})
elseif(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import nvidia; print(*nvidia.__path__, sep=';')"
                  OUTPUT_VARIABLE wheels OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(places NO_CACHE NO_DEFAULT_PATH PATHS ${wheels} PATH_SUFFIXES)
  find_path(driver_headers cuda.h ${places} cuda_runtime/include cu13/include)
  find_path(nvrtc_headers nvrtc.h ${places} cuda_nvrtc/include cu13/include)
  find_path(nvtx_headers nvtx3/nvToolsExt.h ${places} nvtx/include cu13/include)
  if(NOT driver_headers OR NOT nvrtc_headers)
    message(FATAL_ERROR "The cuda backend needs cuda.h and nvrtc.h. Install the packages under "
                        "build-system.requires in pyproject.toml, or set STRAKE_CUDA=OFF in the "
                        "environment for a wheel with no GPU support.")
  endif()
  set(STRAKE_HAVE_CUDA ON)
  set(STRAKE_CUDA_INCLUDE_DIRS ${driver_headers} ${nvrtc_headers})
  if(nvtx_headers)
    list(APPEND STRAKE_CUDA_INCLUDE_DIRS ${nvtx_headers})
  endif()
else()
  strake_leave_out(STRAKE_CUDA "no CUDA Toolkit 12 or later was found")
endif()
