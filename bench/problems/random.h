// Random values as functions of an index, so that a check needs no second copy of the data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace bench {

// SplitMix64.
HOST_DEVICE inline uint64_t random_bits(uint64_t index, uint64_t sequence) {
  uint64_t bits = (index + 1 + (sequence << 48)) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// Floats are small whole numbers. Arithmetic on them is exact, so contenders that reorder or fuse
// it can still be checked for equality.
template <class T>
HOST_DEVICE T random_value(uint64_t index, uint64_t sequence = 0) {
  const uint64_t bits = random_bits(index, sequence);
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(static_cast<int32_t>(bits >> (sizeof(T) == 4 ? 54 : 33)));
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
struct RandomItems {
  uint64_t sequence;
  HOST_DEVICE T operator()(size_t i) const { return random_value<T>(i, sequence); }
};

}  // namespace bench
