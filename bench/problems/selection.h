// A copy_if that keeps half the items: of every 64, a random 32.
#pragma once

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

// An item is its index, doubled, plus 1 if it is to be kept.
struct SelectionInput {
  HOST_DEVICE uint32_t operator()(size_t i) const {
    const uint64_t coins = random_bits(i / 64, 0);
    return static_cast<uint32_t>(2 * i + ((coins >> i % 32 ^ i / 32) & 1));
  }
};

struct IsOdd {
  HOST_DEVICE bool operator()(uint32_t item) const { return item & 1; }
};

// The kept item at `place`.
struct SelectionOutput {
  HOST_DEVICE uint32_t operator()(size_t place) const {
    size_t earlier = place % 32;
    for (size_t i = place / 32 * 64;; i++) {
      const uint32_t item = SelectionInput{}(i);
      if (IsOdd{}(item) && earlier-- == 0) return item;
    }
  }
};

inline void select_with_strake(strake_policy *policy, const uint32_t *in, uint32_t *out, size_t n,
                               uint64_t *count) {
  strake_copy_if_args args = {};
  args.n = n;
  args.source = "bool is_odd(uint32_t item) { return item & 1; }";
  args.when = "is_odd";
  args.in[0] = array_view(in);
  args.out[0] = array_view(out);
  args.count = array_view(count);
  check(strake_copy_if(policy, &args));
}

}  // namespace bench
