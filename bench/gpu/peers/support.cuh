// What CUB and Thrust need to run at their best.
#pragma once

#include <thrust/execution_policy.h>

#include <cub/version.cuh>
#include <limits>

#include "gpu/peers.cuh"

static_assert(CUB_VERSION >= 200800, "The GPU cells need CCCL 2.8; see STRAKE_BENCH_CCCL");

#define BENCH_PEERS_FOR(...) \
  template void Peers<BENCH_CCCL_COPY>::add(Race &, const Device &, const __VA_ARGS__ &)

namespace bench::gpu {

// A Thrust allocator that grows during the checked call, so that timed calls allocate nothing.
class Scratch {
 public:
  using value_type = char;

  char *allocate(size_t bytes) {
    if (held_ == blocks_.size()) blocks_.emplace_back();
    Block &block = blocks_[held_++];
    if (bytes > block.capacity) block = {bytes, gpu::allocate(bytes)};
    return block.memory.get();
  }

  // Thrust gives blocks back in the reverse order.
  void deallocate(char *, size_t) { held_--; }

 private:
  struct Block {
    size_t capacity = 0;
    std::shared_ptr<char> memory;
  };

  std::vector<Block> blocks_;
  size_t held_ = 0;
};

// Static, or the linker would keep one CCCL's copy for both.
[[maybe_unused]] static auto thrust_on(const Device &device) {
  return thrust::cuda::par_nosync.on(device.stream());
}

[[maybe_unused]] static auto thrust_on(const Device &device, Scratch &scratch) {
  return thrust::cuda::par_nosync(scratch).on(device.stream());
}

// `call(scratch, bytes, turn)` is one of CUB's. It gets its scratch here, outside the timed calls.
template <class CubCall>
Call with_cub_scratch(CubCall call) {
  size_t bytes = 0;
  check_cuda(call(nullptr, bytes, 0));
  return [=, scratch = allocate(bytes)](size_t turn) mutable {
    check_cuda(call(scratch.get(), bytes, turn));
  };
}

// The type of the count picks CUB's offset type.
inline int32_t narrow_count(size_t n) {
  if (n > size_t{std::numeric_limits<int32_t>::max()})
    throw std::runtime_error("too many items for 32-bit offsets");
  return static_cast<int32_t>(n);
}

}  // namespace bench::gpu
