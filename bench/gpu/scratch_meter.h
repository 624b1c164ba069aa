// A new policy on a device's stream, whose allocator counts what it lends.
#pragma once

#include <algorithm>

#include "gpu/device.h"

namespace bench::gpu {

class ScratchMeter {
 public:
  explicit ScratchMeter(const Device &device) {
    const strake_allocator allocator = {sizeof allocator, this, allocate, release};
    strake_policy *policy = nullptr;
    check(strake_policy_with_allocator(device.policy(), &allocator, &policy));
    policy_.reset(policy);
  }
  ScratchMeter(const ScratchMeter &) = delete;
  ScratchMeter &operator=(const ScratchMeter &) = delete;

  strake_policy *policy() const { return policy_.get(); }
  size_t peak() const { return peak_; }

 private:
  static void *allocate(void *context, size_t bytes, void *stream) {
    ScratchMeter &meter = *static_cast<ScratchMeter *>(context);
    void *memory = nullptr;
    if (cudaMallocAsync(&memory, bytes, static_cast<cudaStream_t>(stream)) != cudaSuccess)
      return nullptr;
    meter.peak_ = std::max(meter.peak_, meter.lent_ += bytes);
    return memory;
  }

  static void release(void *context, void *memory, size_t bytes, void *stream) {
    static_cast<ScratchMeter *>(context)->lent_ -= bytes;
    cudaFreeAsync(memory, static_cast<cudaStream_t>(stream));
  }

  size_t lent_ = 0, peak_ = 0;
  Policy policy_;  // last, so that it closes first
};

}  // namespace bench::gpu
