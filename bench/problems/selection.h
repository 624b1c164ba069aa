// A copy_if or partition that picks half the items: of every 64, a random 32. And a unique.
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

// The kept item at `place`, or the rejected one.
struct SelectionOutput {
  bool is_kept = true;

  HOST_DEVICE uint32_t operator()(size_t place) const {
    size_t earlier = place % 32;
    for (size_t i = place / 32 * 64;; i++) {
      const uint32_t item = SelectionInput{}(i);
      if (IsOdd{}(item) == is_kept && earlier-- == 0) return item;
    }
  }
};

struct PartitionOutput {
  size_t n;

  HOST_DEVICE uint32_t operator()(size_t place) const {
    return SelectionOutput{place < n / 2}(place % (n / 2));
  }
};

struct SelectionFlags {
  HOST_DEVICE uint8_t operator()(size_t i) const { return IsOdd{}(SelectionInput{}(i)); }
};

// The keys 0, 1, 2, ... in runs of `mean` items on average: each pair of runs splits at random.
struct RepeatedKeys {
  size_t mean;

  HOST_DEVICE uint32_t operator()(size_t i) const {
    const size_t pair = i / (2 * mean), split = 1 + random_bits(pair, 0) % (2 * mean - 1);
    return static_cast<uint32_t>(2 * pair + (i % (2 * mean) >= split));
  }
};

struct UniqueOutput {
  HOST_DEVICE uint32_t operator()(size_t place) const { return static_cast<uint32_t>(place); }
};

template <class T>
void select_with_strake(strake_policy *policy, const T *in, T *out, size_t n, uint64_t *count) {
  strake_copy_if_args args = {};
  args.n = n;
  args.source = "bool is_odd(uint32_t item) { return item & 1; }";
  args.when = "is_odd";
  args.in[0] = array_view(in);
  args.out[0] = array_view(out);
  args.count = array_view(count);
  check(strake_copy_if(policy, &args));
}

inline void select_flagged_with_strake(strake_policy *policy, const uint32_t *in,
                                       const uint8_t *flags, uint32_t *out, size_t n,
                                       uint64_t *count) {
  strake_copy_if_args args = {};
  args.n = n;
  args.in[0] = array_view(in);
  args.in[1] = array_view(flags);
  args.out[0] = array_view(out);
  args.count = array_view(count);
  check(strake_copy_if(policy, &args));
}

inline void unique_with_strake(strake_policy *policy, const uint32_t *in, uint32_t *out, size_t n,
                               uint64_t *count) {
  strake_unique_args args = {};
  args.n = n;
  args.in[0] = array_view(in);
  args.out[0] = array_view(out);
  args.count = array_view(count);
  check(strake_unique(policy, &args));
}

// `rest` may be null.
inline void partition_with_strake(strake_policy *policy, const uint32_t *in, uint32_t *out,
                                  uint32_t *rest, size_t n, uint64_t *count) {
  strake_partition_args args = {};
  args.n = n;
  args.source = "bool is_odd(uint32_t item) { return item & 1; }";
  args.when = "is_odd";
  args.in[0] = array_view(in);
  args.out[0] = array_view(out);
  if (rest) args.rest[0] = array_view(rest);
  args.count = array_view(count);
  check(strake_partition(policy, &args));
}

}  // namespace bench
