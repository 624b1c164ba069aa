/* The CUDA driver, opened when a cuda policy is first asked for. */
#ifndef STRAKE_CUDA_DRIVER_H
#define STRAKE_CUDA_DRIVER_H

#include <cuda.h>
#include <stdbool.h>
#include <strake/status.h>

#include "backend/cuda/library.h"

/* The newer version has the same prototype, but drivers before 12.8 lack it. */
#undef cuEventElapsedTime
CUresult CUDAAPI cuEventElapsedTime(float *milliseconds, CUevent start,
                                    CUevent end);  // NOLINT(readability-redundant-declaration)

/* Drivers before 12.3 lack the newer version, and newer headers this prototype. */
// NOLINTNEXTLINE(readability-redundant-declaration)
CUresult CUDAAPI cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
                                           cuuint64_t *id, CUgraph *graph,
                                           const CUgraphNode **dependencies, size_t *count);

#define STRAKE_DRIVER_FUNCTIONS(X)     \
  X(cuInit)                            \
  X(cuDriverGetVersion)                \
  X(cuGetErrorName)                    \
  X(cuGetErrorString)                  \
  X(cuDeviceGet)                       \
  X(cuDeviceGetCount)                  \
  X(cuDeviceGetName)                   \
  X(cuDeviceGetAttribute)              \
  X(cuDevicePrimaryCtxRetain)          \
  X(cuCtxGetCurrent)                   \
  X(cuCtxGetDevice)                    \
  X(cuCtxGetId)                        \
  X(cuCtxPushCurrent)                  \
  X(cuCtxPopCurrent)                   \
  X(cuStreamGetCtx)                    \
  X(cuStreamIsCapturing)               \
  X(cuStreamGetCaptureInfo_v2)         \
  X(cuStreamWaitEvent)                 \
  X(cuStreamSynchronize)               \
  X(cuThreadExchangeStreamCaptureMode) \
  X(cuUserObjectCreate)                \
  X(cuUserObjectRelease)               \
  X(cuGraphGetNodes)                   \
  X(cuGraphNodeGetType)                \
  X(cuGraphMemAllocNodeGetParams)      \
  X(cuGraphRetainUserObject)           \
  X(cuPointerGetAttributes)            \
  X(cuPointerGetAttribute)             \
  X(cuMemAlloc)                        \
  X(cuMemFree)                         \
  X(cuMemPoolCreate)                   \
  X(cuMemPoolDestroy)                  \
  X(cuMemPoolSetAttribute)             \
  X(cuMemPoolTrimTo)                   \
  X(cuMemAllocFromPoolAsync)           \
  X(cuMemFreeAsync)                    \
  X(cuMemHostAlloc)                    \
  X(cuMemFreeHost)                     \
  X(cuMemcpyAsync)                     \
  X(cuMemsetD8Async)                   \
  X(cuMemsetD16Async)                  \
  X(cuMemsetD32Async)                  \
  X(cuMemsetD2D8Async)                 \
  X(cuMemsetD2D16Async)                \
  X(cuMemsetD2D32Async)                \
  X(cuEventCreate)                     \
  X(cuEventDestroy)                    \
  X(cuEventRecord)                     \
  X(cuEventElapsedTime)                \
  X(cuLibraryLoadData)                 \
  X(cuLibraryUnload)                   \
  X(cuLibraryGetKernel)                \
  X(cuKernelGetFunction)               \
  X(cuKernelGetAttribute)              \
  X(cuKernelSetAttribute)              \
  X(cuLaunchKernel)                    \
  X(cuLaunchKernelEx)

typedef struct strake_driver_table {
  STRAKE_DRIVER_FUNCTIONS(STRAKE_DECLARE_FUNCTION)
  int version; /* 13000 for CUDA 13.0 */
} strake_driver_table;

/* Valid once strake_driver_load has succeeded. */
extern strake_driver_table strake_driver;

/* UNAVAILABLE, saying why, if there is no usable driver. */
strake_status strake_driver_load(void);

/* UNAVAILABLE in a child of the process that loaded the driver, and once exit has begun. */
strake_status strake_driver_check_alive(void);

bool strake_driver_is_exiting(void);

/* Call it from any thread that makes a policy. */
void strake_driver_watch_for_exit(void);

/* Sets the last error unless `result` is success. */
strake_status strake_driver_status(CUresult result, const char *function);

/* Calls the driver, and gives a status. */
#define STRAKE_CU(function, ...) \
  strake_driver_status(strake_driver.function(__VA_ARGS__), #function)

/* Allocating, freeing and loading would spoil a capture on any thread, except between these. */
CUstreamCaptureMode strake_relax_capture(void);
void strake_restore_capture(CUstreamCaptureMode mode);

#endif
