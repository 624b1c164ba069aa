// The widest access that a set of addresses and sizes allows.
#pragma once

#include <vector_types.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace strake_cub {

constexpr unsigned block_threads = 256;

// For a kernel that strides over its items by the size of the grid.
inline unsigned blocks_for(size_t items) {
  return static_cast<unsigned>(std::min<size_t>((items - 1) / block_threads + 1, 1U << 16));
}

#ifdef __CUDACC__
__device__ inline size_t first_of_thread() {
  return size_t{blockIdx.x} * block_threads + threadIdx.x;
}
__device__ inline size_t grid_threads() { return size_t{gridDim.x} * block_threads; }
#endif

// `bits` is the addresses and sizes ORed together. Calls `work` with a word that divides them all.
template <class Work>
auto with_widest_word(uintptr_t bits, Work work) {
  if (bits % 16 == 0) return work(uint4{});
  if (bits % 8 == 0) return work(uint64_t{});
  if (bits % 4 == 0) return work(uint32_t{});
  if (bits % 2 == 0) return work(uint16_t{});
  return work(uint8_t{});
}

inline uintptr_t address_of(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace strake_cub
