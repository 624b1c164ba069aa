// Items whose bins are known. A float is in the middle of its bin, where all contenders agree.
#pragma once

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

template <class T>
struct Histogram {
  // No power of two, which would spare a contender its division.
  static constexpr float high = std::is_integral_v<T> ? 256 : 3;
  uint32_t bins;
  bool is_spread;  // evenly, and else all the items are in one bin

  HOST_DEVICE uint32_t bin(size_t i) const {
    return is_spread ? static_cast<uint32_t>(random_bits(i, 0) % bins) : bins / 3;
  }
  HOST_DEVICE T operator()(size_t i) const { return static_cast<T>((bin(i) + 0.5) * high / bins); }

  std::string name() const {
    return (std::is_integral_v<T> ? "u8-" : "f32-") + std::to_string(bins) +
           (is_spread ? "-spread" : "-one");
  }

  template <class Sum>
  void run_with_strake(strake_policy *policy, const T *in, size_t n, Sum *out,
                       strake_view weights = {}) const {
    strake_histogram_args args = {};
    args.n = n;
    args.bins = bins;
    args.in[0] = array_view(in);
    args.high = std::is_integral_v<T> ? 0 : high;
    args.weights = weights;
    args.out = array_view(out);
    check(strake_histogram(policy, &args));
  }
};

// Calls `add` with each histogram that has a speed target.
template <class Add>
void for_each_histogram(Add add) {
  for (const bool is_spread : {true, false}) {
    add(Histogram<uint8_t>{256, is_spread});
    for (const uint32_t bins : {256U, 4096U, 1'000'000U}) add(Histogram<float>{bins, is_spread});
  }
}

}  // namespace bench
