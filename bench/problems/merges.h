// Two sorted arrays to merge, or one and the needles to find in it. Each is random keys, sorted.
#pragma once

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

enum class Blend {
  uniform,   // the two sides alternate at random, and share some keys
  lopsided,  // the same, but b has one key in 64
  clumps,    // each side gives about 500 keys in a row
  few        // there are 100 different keys
};

inline std::string blend_name(Blend blend) {
  const char *const names[] = {"uniform", "lopsided", "clumps", "few"};
  return names[static_cast<int>(blend)];
}

inline std::string keep_name(uint32_t keep) {
  const char *const names[] = {"merge", "set_union", "set_intersection", "set_difference",
                               "set_symmetric_difference"};
  return names[keep];
}

inline size_t b_count(Blend blend, size_t n) { return n / (blend == Blend::lopsided ? 64 : 2); }

// One side's keys, before they are sorted.
struct BlendedKeys {
  Blend blend;
  size_t range;
  uint32_t side;

  HOST_DEVICE uint32_t operator()(size_t i) const {
    const auto key =
        static_cast<uint32_t>(random_bits(i, side) % (blend == Blend::few ? 100 : range));
    return blend == Blend::clumps ? (key & ~512U) | side << 9 : key;
  }
};

inline void sort_words(strake_policy *policy, uint32_t *words, size_t n) {
  strake_sort_args args = {};
  args.n = n;
  args.keys = array_view(words);
  check(strake_sort(policy, &args));
}

// A value is its item's place in the two inputs, one after the other.
struct MergeCall {
  uint32_t keep;
  size_t a_n, b_n;
  uint32_t *a, *b, *out;
  uint32_t *a_values, *b_values, *values;  // null without values

  void run(strake_policy *policy, strake_view count) const {
    strake_merge_args args = {};
    args.a_n = a_n;
    args.b_n = b_n;
    args.a_keys = array_view(a);
    args.b_keys = array_view(b);
    args.keys = array_view(out);
    if (values) {
      args.a_values = array_view(a_values);
      args.b_values = array_view(b_values);
      args.values = array_view(values);
    }
    args.keep = keep;
    args.count = count;
    check(strake_merge(policy, &args));
  }

  size_t bytes_moved(strake_policy *policy) const {
    uint64_t kept = 0;
    run(policy, strake_result(STRAKE_U64, &kept));
    return (a_n + b_n + kept) * (values ? 8 : 4);
  }
};

enum class Needles {
  random,
  skewed,  // at random, but each power of two is as likely as the next
  sorted,
  indices  // of rows, among sorted row numbers
};

inline std::string needles_name(Needles needles) {
  const char *const names[] = {"random", "skewed", "sorted", "offsets"};
  return names[static_cast<int>(needles)];
}

// The needles, before any sort. The sorted keys are those of `random`, with another sequence.
struct SoughtKeys {
  Needles needles;
  size_t range;
  uint32_t sequence;

  HOST_DEVICE uint32_t operator()(size_t i) const {
    const uint64_t bits = random_bits(i, sequence);
    if (needles == Needles::indices) return static_cast<uint32_t>(i);
    return static_cast<uint32_t>(bits % range >>
                                 (needles == Needles::skewed ? (bits >> 40) % 24 : 0));
  }
};

inline size_t key_range(Needles needles, size_t n) {
  return needles == Needles::indices ? n : UINT32_MAX;
}

struct SearchCall {
  Needles kind;
  size_t n, sorted_n;
  uint32_t *needles, *sorted, *lower;

  void run(strake_policy *policy) const {
    strake_search_args args = {};
    args.n = n;
    args.needles = kind == Needles::indices ? strake_index() : array_view(needles);
    args.sorted_n = sorted_n;
    args.sorted = array_view(sorted);
    args.lower = array_view(lower);
    check(strake_search(policy, &args));
  }

  HOST_DEVICE bool is_right(size_t i) const {
    const size_t at = lower[i];
    return at <= sorted_n && (at == 0 || sorted[at - 1] < needles[i]) &&
           (at == sorted_n || sorted[at] >= needles[i]);
  }
};

}  // namespace bench
