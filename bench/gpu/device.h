#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "harness/library.h"
#include "harness/race.h"

namespace bench::gpu {

void check_cuda(cudaError_t error);

// A policy's GPU, made current, with the one stream that Strake and its peers share.
class Device {
 public:
  explicit Device(strake_policy *parent);

  int ordinal() const { return ordinal_; }
  cudaStream_t stream() const { return stream_.get(); }
  strake_policy *policy() const { return policy_.get(); }
  cudaDeviceProp properties() const;
  void sync() const;

  // Time on the GPU, without the host's cost of launching.
  Timing device_timing() const;
  // Time on the host, from the call to the end of a sync.
  Timing wall_timing() const;

 private:
  int ordinal_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<CUevent_st> start_, stop_;
  Policy policy_;  // last, so that it closes before its stream is destroyed
};

}  // namespace bench::gpu
