// CUB's lookahead scan, which is its default only from sm_100, as tuned on an H200.
#pragma once

#include "gpu/peers/support.cuh"

#if CUB_VERSION >= 300500
#include <cuda/execution.tune.h>
#include <cub/device/device_scan.cuh>
#include <cuda/memory_resource>
#include <cuda/stream>

namespace bench::gpu {

template <class T>
constexpr bool has_lookahead_tuning = sizeof(T) == 1 || sizeof(T) == 4 || sizeof(T) == 8;

template <size_t size>
struct LookaheadTuning {
  __host__ __device__ constexpr cub::ScanPolicy operator()(cuda::compute_capability) const {
    // Warps, items for each thread, and tiles to look ahead.
    const cub::ScanLookaheadPolicy shape = size == 1   ? cub::ScanLookaheadPolicy{4, 159, 8}
                                           : size == 4 ? cub::ScanLookaheadPolicy{2, 175, 5}
                                                       : cub::ScanLookaheadPolicy{2, 87, 5};
    return {cub::ScanAlgorithm::lookahead, {}, shape};
  }
};

struct ScratchResource {
  Scratch *scratch;

  void *allocate_sync(size_t bytes, size_t) const { return scratch->allocate(bytes); }
  void deallocate_sync(void *, size_t, size_t) const noexcept { scratch->deallocate(nullptr, 0); }
  void *allocate(cuda::stream_ref, size_t bytes, size_t) const { return allocate_sync(bytes, 0); }
  void deallocate(cuda::stream_ref, void *, size_t, size_t) const noexcept {
    deallocate_sync(nullptr, 0, 0);
  }
  bool operator==(const ScratchResource &other) const { return scratch == other.scratch; }
  bool operator!=(const ScratchResource &other) const { return scratch != other.scratch; }
  friend void get_property(const ScratchResource &, cuda::mr::device_accessible) {}
};

template <class T>
auto lookahead_environment(const Device &device, Scratch &scratch) {
  return cuda::std::execution::env{
      cuda::stream_ref(device.stream()), cuda::execution::tune(LookaheadTuning<sizeof(T)>{}),
      cuda::std::execution::prop{cuda::mr::get_memory_resource, ScratchResource{&scratch}}};
}

}  // namespace bench::gpu
#endif
