// Float sums by key, and run-length encodings. The items are those of a segmented scan.
#pragma once

#include <algorithm>

#include "problems/segments.h"

namespace bench {

struct RunLengths {
  const char *name;
  size_t mean;  // of lengths from 1 to nearly twice as much; 0 for a power law
};
constexpr RunLengths run_lengths[] = {{"4", 4}, {"16", 16}, {"1000", 1000}, {"power-law", 0}};

// Where each run starts, and then n. Under the power law, a run is longer than x with a chance of
// 1 / x, up to a sixteenth of the items.
inline std::vector<uint32_t> run_starts(size_t n, RunLengths lengths) {
  std::vector<uint32_t> starts;
  for (size_t at = 0; at < n;) {
    const uint64_t bits = random_bits(starts.size(), 9) >> 32;
    starts.push_back(static_cast<uint32_t>(at));
    at += lengths.mean ? 1 + (bits * (2 * lengths.mean - 1) >> 32)
                       : std::min<size_t>((uint64_t{1} << 32) / (bits + 1), n / 16);
  }
  starts.push_back(static_cast<uint32_t>(n));
  return starts;
}

// An item's key is the number of its run.
struct RunKeys {
  const uint32_t *starts;
  size_t runs;
  HOST_DEVICE uint32_t operator()(size_t i) const {
    size_t low = 0;
    for (size_t high = runs; high - low > 1;) {
      const size_t middle = (low + high) / 2;
      (starts[middle] <= i ? low : high) = middle;
    }
    return static_cast<uint32_t>(low);
  }
};

struct RunItems {
  const uint32_t *keys;
  HOST_DEVICE float operator()(size_t i) const {
    return SegmentPrefixes{}(i) - (i && keys[i] == keys[i - 1] ? SegmentPrefixes{}(i - 1) : 0);
  }
};

struct RunCall {
  size_t n;
  uint32_t *keys;
  float *in;  // null in an encoding
  uint32_t *out_keys;
  uint32_t *out;  // lengths, or floats
  uint32_t *count;

  HOST_DEVICE float *sums() const { return reinterpret_cast<float *>(out); }
  size_t bytes_moved(size_t runs) const { return (in ? 8 : 4) * n + 8 * runs; }

  HOST_DEVICE bool is_right(const uint32_t *starts, size_t runs, size_t run) const {
    return *count == runs && out_keys[run] == run &&
           (in ? sums()[run] == SegmentPrefixes{}(starts[run + 1] - 1)
               : out[run] == starts[run + 1] - starts[run]);
  }

  void reduce(strake_policy *policy) const {
    static const uint32_t one = 1;
    strake_reduce_by_key_args args = {};
    args.n = n;
    args.keys[0] = array_view(keys);
    args.in[0] = in ? array_view(in) : strake_value(STRAKE_U32, &one);
    args.out_keys[0] = array_view(out_keys);
    args.out = in ? array_view(sums()) : array_view(out);
    args.count = array_view(count);
    check(strake_reduce_by_key(policy, &args));
  }
};

inline std::string run_cell_stem(bool is_encoding, RunLengths lengths) {
  return std::string("reduce_by_key/") + (is_encoding ? "encode-" : "f32-") + lengths.name + "/";
}

}  // namespace bench
