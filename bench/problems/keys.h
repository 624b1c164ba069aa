// Keys to sort, as functions of an index. Key is an integer or real type of 4 or 8 bytes. Those
// that call <cmath> may differ in the last bit between the host and a device.
#pragma once

#include <cmath>

#include "problems/random.h"

namespace bench {

// In (0, 1).
HOST_DEVICE inline double random_fraction(uint64_t index, uint64_t sequence) {
  return (static_cast<double>(random_bits(index, sequence) >> 12) + 0.5) * 0x1p-52;
}

// Mean 0 and deviation 1, by Box and Muller's method. It uses two sequences.
HOST_DEVICE inline double random_normal(uint64_t index, uint64_t sequence) {
  return sqrt(-2 * log(random_fraction(index, sequence))) *
         cos(6.283185307179586 * random_fraction(index, sequence + 1));
}

// Integers over the type's whole range, and reals in (0, 1].
template <class Key>
struct UniformKeys {
  HOST_DEVICE Key operator()(size_t i) const {
    if constexpr (std::is_floating_point_v<Key>) {
      return static_cast<Key>(random_fraction(i, 0));
    } else {
      return static_cast<Key>(random_bits(i, 0));
    }
  }
};

// Reals have mean 0 and deviation 1. Integers lie about the middle of their range, with a deviation
// of 1/256 of it.
template <class Key>
struct NormalKeys {
  HOST_DEVICE Key operator()(size_t i) const {
    if constexpr (std::is_floating_point_v<Key>) {
      return static_cast<Key>(random_normal(i, 0));
    } else {
      constexpr uint64_t half = uint64_t{1} << (8 * sizeof(Key) - 1), deviation = half / 128;
      const auto offset = static_cast<int64_t>(random_normal(i, 0) * deviation);
      return static_cast<Key>((std::is_signed_v<Key> ? 0 : half) + static_cast<uint64_t>(offset));
    }
  }
};

// The whole numbers k from 1 to 2^24, with chances of about 1/k: 4% of the keys are 1.
template <class Key>
struct ZipfKeys {
  HOST_DEVICE Key operator()(size_t i) const {
    return static_cast<Key>(static_cast<uint32_t>(exp2(24 * random_fraction(i, 0))));
  }
};

// The same, with each number replaced by a uniform key, so that every byte varies.
template <class Key>
struct HashedZipfKeys {
  HOST_DEVICE Key operator()(size_t i) const { return UniformKeys<Key>{}(ZipfKeys<uint32_t>{}(i)); }
};

// 100 uniform keys, equally often.
template <class Key>
struct FewValuedKeys {
  HOST_DEVICE Key operator()(size_t i) const { return UniformKeys<Key>{}(random_bits(i, 1) % 100); }
};

// The whole numbers below 2^16, equally often.
template <class Key>
struct NarrowKeys {
  HOST_DEVICE Key operator()(size_t i) const { return static_cast<Key>(random_bits(i, 0) >> 48); }
};

// Already sorted, and rising by random steps. Integers of 4 bytes stay sorted up to 2^28 items.
template <class Key>
struct AscendingKeys {
  HOST_DEVICE Key operator()(size_t i) const {
    return static_cast<Key>(8 * i + random_bits(i, 0) % 8);
  }
};

// The Morton codes of points in the unit cube, with 10 or 21 bits for each axis. The points lie in
// 64 normal clusters of unequal weight, whose deviations run from 1/16 to 1/512.
template <class Key>
struct MortonKeys {
  HOST_DEVICE Key operator()(size_t i) const {
    constexpr unsigned axis_bits = 8 * sizeof(Key) / 3;
    const double pick = random_fraction(i, 0);
    const auto cluster = static_cast<uint64_t>(64 * pick * pick);
    const double deviation = 1.0 / static_cast<double>(16 << random_bits(cluster, 1) % 6);
    uint64_t code = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
      const double x =
          random_fraction(cluster, 2 + axis) + deviation * random_normal(i, 5 + 2 * axis);
      const auto cell = static_cast<uint64_t>(static_cast<int64_t>(x * (1 << axis_bits)));
      // Only the low bits count, so a point outside the cube wraps round.
      for (unsigned bit = 0; bit < axis_bits; bit++) code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return static_cast<Key>(code);
  }
};

}  // namespace bench
