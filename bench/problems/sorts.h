// Sorts are built backwards too: the sorted keys rise by random steps over the type's whole range,
// and the input is a shuffle of them. A value is its key's place in the output.
#pragma once

#include <cstring>

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

// A random permutation of 0 to n - 1: one of the next power of two, repeated until it is in range.
class Shuffle {
 public:
  explicit Shuffle(size_t n) : n_(n) {
    while (size_t{1} << bits_ < n) bits_++;
  }

  HOST_DEVICE size_t operator()(size_t i) const {
    const uint64_t mask = (uint64_t{1} << bits_) - 1;
    do {
      for (uint64_t round = 0; round < 3; round++) {
        i = (i * 0x9E3779B97F4A7C15 + round + 1) & mask;
        i ^= i >> (bits_ + 1) / 2;
      }
    } while (i >= n_);
    return i;
  }

 private:
  size_t n_;
  unsigned bits_ = 1;
};

// All different. Reals are positive and finite.
template <class Key>
struct SortedKeys {
  using Bits = std::conditional_t<sizeof(Key) == 4, uint32_t, uint64_t>;
  Bits step;

  explicit SortedKeys(size_t n)
      : step(static_cast<Bits>((std::is_integral_v<Key> ? ~Bits{0} : ~Bits{0} / 256 * 127) / n)) {}

  HOST_DEVICE Key operator()(size_t i) const {
    const auto bits = static_cast<Bits>(i * step + random_bits(i, 0) % step);
    Key key;
    memcpy(&key, &bits, sizeof key);
    return key;
  }
};

template <class Key>
struct ShuffledKeys {
  Shuffle shuffle;
  SortedKeys<Key> sorted;
  explicit ShuffledKeys(size_t n) : shuffle(n), sorted(n) {}
  HOST_DEVICE Key operator()(size_t i) const { return sorted(shuffle(i)); }
};

struct SortedValues {
  HOST_DEVICE uint32_t operator()(size_t i) const { return static_cast<uint32_t>(i); }
};

// `values` may be null.
template <class Key>
void sort_with_strake(strake_policy *policy, size_t n, const Key *keys, Key *sorted_keys,
                      const uint32_t *values, uint32_t *sorted_values) {
  strake_sort_args args = {};
  args.n = n;
  args.keys = array_view(keys);
  args.sorted_keys = array_view(sorted_keys);
  if (values) {
    args.values = array_view(values);
    args.sorted_values = array_view(sorted_values);
  }
  check(strake_sort(policy, &args));
}

}  // namespace bench
