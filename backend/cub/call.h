// The cub policy, and one call on it: its context made current, its memory checked, its scratch.
#pragma once

#include <cuda.h>

#include "errors.h"

namespace strake_cub {

// Set when the plugin loads.
extern const strake_host *host;

inline strake_status status_of(cudaError_t error) { return status_of(*host, error); }

struct Policy : strake_policy {
  CUcontext context;
  cudaStream_t stream;
  cudaMemPool_t pool;  // keeps scratch between calls; null on a GPU that has no pools
  bool reaches_pageable;
};

// UNAVAILABLE without a usable GPU, in a forked child, and once exit has begun.
strake_status start_cuda();
// `ordinal` -1 is the current context's device, else device 0.
strake_status primary_context(int ordinal, CUcontext *context);
strake_status context_of(cudaStream_t stream, CUcontext *context);

class Call {
 public:
  explicit Call(const Policy &policy) : policy_(policy) {}
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call();

  // One of these comes first. The second leaves the stream alone.
  strake_status enter();
  strake_status enter_context();

  cudaStream_t stream() const { return policy_.stream; }

  // INVALID during a capture, which waiting would spoil. `what` names the argument or function.
  strake_status check_may_wait(const char *what) const;
  strake_status wait() const;

  // Replaces *first by the GPU's address for it, or is INVALID.
  strake_status reach(const char *name, void **first, size_t bytes) const;
  strake_status reach(const char *name, strake_view *view, size_t n) const;

  // At most once. It is freed, in stream order, when the call ends.
  cudaError_t take_scratch(size_t bytes, void **memory);

 private:
  const Policy &policy_;
  bool is_entered_ = false;
  bool is_captured_ = false;
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
  void *scratch_ = nullptr;
};

strake_status fill(Call &call, strake_fill_job job);
strake_status scan(Call &call, strake_scan_job job);
strake_status sort(Call &call, strake_sort_job job);

}  // namespace strake_cub
