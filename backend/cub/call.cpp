#include "call.h"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace strake_cub {
namespace {

std::atomic<bool> is_forked{false}, is_exiting{false};

// The runtime can neither name a context nor put one back. It has opened the driver by now.
struct Driver {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  bool is_whole = true;

  template <class Function>
  Function *find(const char *name) {
    void *symbol = library ? dlsym(library, name) : nullptr;
    is_whole = is_whole && symbol;
    return reinterpret_cast<Function *>(symbol);
  }

  CUresult (*device_at)(CUdevice *, int) = find<decltype(cuDeviceGet)>("cuDeviceGet");
  CUresult (*retain_primary)(CUcontext *, CUdevice) =
      find<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  CUresult (*context_of)(CUstream, CUcontext *) = find<decltype(cuStreamGetCtx)>("cuStreamGetCtx");
  CUresult (*push)(CUcontext) = find<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
  CUresult (*pop)(CUcontext *) = find<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
};

const Driver &driver() {
  static const Driver functions;
  return functions;
}

// The driver and the runtime number their errors alike.
strake_status driver_status(CUresult result) { return status_of(static_cast<cudaError_t>(result)); }

strake_status check_alive() {
  if (is_forked)
    return host->fail(STRAKE_ERROR_UNAVAILABLE,
                      "cub: a process forked after CUDA was first used cannot use it");
  if (is_exiting) return host->fail(STRAKE_ERROR_UNAVAILABLE, "cub: the process is exiting");
  return STRAKE_OK;
}

// Null if CUDA has no mapping of the byte.
char *device_address(const char *byte, bool *is_known) {
  cudaPointerAttributes facts = {};
  if (cudaPointerGetAttributes(&facts, byte) != cudaSuccess) cudaGetLastError();
  *is_known = facts.type != cudaMemoryTypeUnregistered;
  return *is_known ? static_cast<char *>(facts.devicePointer) : nullptr;
}

}  // namespace

strake_status start_cuda() {
  RETURN_IF_FAILED(check_alive());
  int devices = 0;
  RETURN_IF_FAILED(status_of(cudaGetDeviceCount(&devices)));
  if (!driver().is_whole)
    return host->fail(STRAKE_ERROR_UNAVAILABLE, "cub: the NVIDIA driver is incomplete");
  // Registered after CUDA's own exit handlers, so it runs before them.
  static const bool is_watching = std::atexit([] { is_exiting = true; }) == 0 &&
                                  pthread_atfork(nullptr, nullptr, [] { is_forked = true; }) == 0;
  return is_watching ? STRAKE_OK : host->fail(STRAKE_ERROR_MEMORY, "out of host memory");
}

// Never released: the last release would destroy the user's memory.
strake_status primary_context(int ordinal, CUcontext *context) {
  int devices = 0;
  RETURN_IF_FAILED(status_of(cudaGetDeviceCount(&devices)));
  if (ordinal < 0) RETURN_IF_FAILED(status_of(cudaGetDevice(&ordinal)));
  if (ordinal >= devices)
    return host->fail(STRAKE_ERROR_UNAVAILABLE, "cub: there is no device %d; the driver sees %d",
                      ordinal, devices);
  CUdevice device = 0;
  RETURN_IF_FAILED(driver_status(driver().device_at(&device, ordinal)));
  return driver_status(driver().retain_primary(context, device));
}

strake_status context_of(cudaStream_t stream, CUcontext *context) {
  RETURN_IF_FAILED(check_alive());
  return driver_status(driver().context_of(stream, context));
}

strake_status Call::enter_context() {
  RETURN_IF_FAILED(check_alive());
  RETURN_IF_FAILED(driver_status(driver().push(policy_.context)));
  is_entered_ = true;
  // Otherwise allocating, freeing and loading would spoil a capture on any thread.
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  cudaGetLastError();  // CUB would take an earlier error for its own
  return STRAKE_OK;
}

strake_status Call::enter() {
  RETURN_IF_FAILED(enter_context());
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(stream(), &capture);
  if (error == cudaErrorStreamCaptureImplicit)
    return host->fail(STRAKE_ERROR_INVALID,
                      "policy: the default stream cannot be used during a capture; use "
                      "strake_policy_on with the captured stream");
  is_captured_ = capture != cudaStreamCaptureStatusNone;
  return status_of(error);
}

Call::~Call() {
  if (!is_entered_) return;
  if (scratch_ && policy_.pool) {
    cudaFreeAsync(scratch_, stream());
  } else if (scratch_) {
    cudaStreamSynchronize(stream());
    cudaFree(scratch_);
  }
  cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  CUcontext popped = nullptr;
  driver().pop(&popped);
}

strake_status Call::check_may_wait(const char *what) const {
  if (!is_captured_) return STRAKE_OK;
  return host->fail(STRAKE_ERROR_INVALID,
                    "%s waits for the stream, which is being captured into a graph", what);
}

strake_status Call::wait() const { return status_of(cudaStreamSynchronize(stream())); }

strake_status Call::reach(const char *name, void **first, size_t bytes) const {
  const char *given = static_cast<char *>(*first);
  bool is_known = false;
  char *start = device_address(given, &is_known);
  if (!is_known && policy_.reaches_pageable) return STRAKE_OK;
  if (!start || device_address(given + bytes - 1, &is_known) != start + bytes - 1)
    return host->fail(
        STRAKE_ERROR_INVALID,
        "%s: the GPU cannot reach all %zu bytes from %p; use strake_alloc, or device, "
        "managed or pinned memory",
        name, bytes, *first);
  *first = start;
  return STRAKE_OK;
}

strake_status Call::reach(const char *name, strake_view *view, size_t n) const {
  if (n == 0 || (view->kind != STRAKE_VIEW_ARRAY && view->kind != STRAKE_VIEW_STRIDED))
    return STRAKE_OK;
  const size_t span = (n - 1) * static_cast<size_t>(std::llabs(view->stride));
  const size_t below = view->stride < 0 ? span : 0;
  void *lowest = static_cast<char *>(view->data) - below;
  RETURN_IF_FAILED(reach(name, &lowest, span + host->type_size(view->type)));
  view->data = static_cast<char *>(lowest) + below;
  return STRAKE_OK;
}

cudaError_t Call::take_scratch(size_t bytes, void **memory) {
  if (!policy_.pool && is_captured_) return cudaErrorStreamCaptureUnsupported;
  RETURN_IF_FAILED(policy_.pool ? cudaMallocFromPoolAsync(memory, bytes, policy_.pool, stream())
                                : cudaMalloc(memory, bytes));
  scratch_ = *memory;
  return cudaSuccess;
}

}  // namespace strake_cub
