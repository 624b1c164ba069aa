// The greatest k of float keys, and their positions.
#pragma once

#include <cmath>
#include <string>

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

struct TopK {
  enum Keys { bell, ascending, equal, spread, padded };

  size_t k;
  size_t segments, mean_length;
  Keys keys = bell;
  bool is_skewed = false;  // by offsets: from empty segments to some of many times the mean

  HOST_DEVICE size_t n() const { return segments * mean_length; }

  HOST_DEVICE size_t start(size_t segment) const {
    if (!is_skewed) return segment * mean_length;
    double share = double(segment) / double(segments);
    for (int i = 0; i < 7; i++) share *= share;
    return size_t(share * double(n()));
  }

  // The bell is the sum of three uniform numbers, and so has thin tails, as logits do.
  // Spread keys have even exponents too, which suits a selection by digits. Padded ones rise for
  // nine tenths of each row, and are then 0.
  HOST_DEVICE float operator()(size_t i) const {
    if (keys == ascending || keys == equal) return keys == ascending ? float(i) : 1;
    if (keys == padded) return i % mean_length < mean_length / 10 * 9 ? float(i % mean_length) : 0;
    const uint64_t bits = random_bits(i, 0), mask = (1 << 21) - 1;
    if (keys == spread) return ldexpf(1 + float(bits >> 41) * 0x1p-23F, int(bits % 250) - 125);
    return float((bits & mask) + (bits >> 21 & mask) + (bits >> 42 & mask)) * 0x1p-18F - 12;
  }

  std::string name() const {
    const char *const kinds[] = {"", "-ascending", "-equal", "-spread", "-padded"};
    return "top_k/f32-" + std::to_string(k) + kinds[keys] + (is_skewed ? "-skewed/" : "/") +
           std::to_string(segments) + "x" + std::to_string(mean_length);
  }

  void run_with_strake(strake_policy *policy, const float *in, const uint32_t *offsets,
                       float *top_keys, uint32_t *positions) const {
    strake_top_k_args args = {};
    args.n = n();
    args.k = k;
    args.keys = array_view(in);
    args.values = strake_position();
    args.top_keys = array_view(top_keys);
    args.top_values = array_view(positions);
    if (is_skewed) {
      args.offsets = array_view(offsets);
      args.segments = segments;
    } else {
      args.row_length = mean_length;
    }
    check(strake_top_k(policy, &args));
  }
};

}  // namespace bench
