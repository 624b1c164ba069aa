#pragma once

#include <cuda_runtime_api.h>
#include <strake/backend.h>

// Returns from the calling function if `call` gives a status or a CUDA error other than success.
#define RETURN_IF_FAILED(call)          \
  do {                                  \
    const auto outcome_ = (call);       \
    if (outcome_ != 0) return outcome_; \
  } while (0)

namespace strake_cub {

// Sets the last error unless `error` is success.
inline strake_status status_of(const strake_host &host, cudaError_t error) {
  if (error == cudaSuccess) return STRAKE_OK;
  const char *name = cudaGetErrorName(error), *meaning = cudaGetErrorString(error);
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return host.fail(STRAKE_ERROR_UNAVAILABLE,
                       "cub: %s; build libstrake_cub.so with this GPU in CMAKE_CUDA_ARCHITECTURES",
                       meaning);
    case cudaErrorInsufficientDriver:
      return host.fail(STRAKE_ERROR_UNAVAILABLE,
                       "cub: libstrake_cub.so needs an NVIDIA driver for CUDA %d",
                       CUDART_VERSION / 1000);
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
    case cudaErrorCudartUnloading: return host.fail(STRAKE_ERROR_UNAVAILABLE, "cub: %s", meaning);
    case cudaErrorMemoryAllocation: return host.fail(STRAKE_ERROR_MEMORY, "cub: %s", meaning);
    default: return host.fail(STRAKE_ERROR_DEVICE, "cub: %s: %s", name, meaning);
  }
}

}  // namespace strake_cub
