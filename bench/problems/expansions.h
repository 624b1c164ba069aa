// Transforms in segments, whose items depend on the segment that they are in.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

enum class Lengths {
  power_law,  // one segment in k has at least k items
  one_huge,
  many_empty  // a power law, with a run of as many empty segments as a quarter of the items
};

inline std::vector<uint32_t> offsets_of(Lengths lengths, size_t n) {
  const size_t longest = std::min<size_t>(n / 4, 1 << 20);
  std::vector<uint32_t> offsets = {0};
  for (size_t end = 0; end < n; offsets.push_back(static_cast<uint32_t>(end))) {
    const size_t length = longest / (1 + random_bits(offsets.size(), 3) % longest);
    end = lengths == Lengths::one_huge ? n : std::min(end + length, n);
  }
  const size_t middle = offsets.size() / 2;
  if (lengths == Lengths::many_empty)
    offsets.insert(offsets.begin() + static_cast<ptrdiff_t>(middle), n / 4, offsets[middle]);
  return offsets;
}

enum class Expansion {
  add,      // each item, plus its segment's value
  expand,   // the segment's value
  coo,      // the segment's number
  frontier  // the items from where the segment's value points
};

struct ExpansionCall {
  size_t n, segments;
  const uint32_t *offsets;
  const uint32_t *values;  // for each segment: how many items follow it
  const uint32_t *in;
  uint32_t *out;

  template <Expansion form>
  HOST_DEVICE uint32_t item(size_t i, size_t segment) const {
    if constexpr (form == Expansion::add) return in[i] + values[segment];
    if constexpr (form == Expansion::expand) return values[segment];
    if constexpr (form == Expansion::coo) return static_cast<uint32_t>(segment);
    if constexpr (form == Expansion::frontier) return in[values[segment] + (i - offsets[segment])];
  }

  HOST_DEVICE uint32_t segment_of(size_t i) const {
    uint32_t low = 0;
    for (auto high = static_cast<uint32_t>(segments); high - low > 1;) {
      const uint32_t middle = (low + high) / 2;
      (offsets[middle] <= i ? low : high) = middle;
    }
    return low;
  }

  size_t bytes_moved(Expansion form) const {
    const bool reads_items = form == Expansion::add || form == Expansion::frontier;
    return sizeof *out * (n * (1 + reads_items) + segments * (1 + (form != Expansion::coo)));
  }

  void run(strake_policy *policy, Expansion form) const {
    const strake_view segment = strake_segment(), table = strake_pointer(STRAKE_U32, values);
    strake_transform_args args = {};
    args.n = n;
    args.source = R"(
        uint32_t add(uint64_t s, const uint32_t *values, uint32_t x) { return x + values[s]; }
        uint32_t expand(uint64_t s, const uint32_t *values) { return values[s]; }
        uint32_t frontier(uint64_t s, const uint32_t *values, const uint32_t *in, uint64_t j) {
          return in[values[s] + j];
        })";
    args.in[0] = segment;
    if (form != Expansion::coo) args.in[1] = table;
    if (form == Expansion::add) {
      args.fn = "add";
      args.in[2] = array_view(in);
    } else if (form == Expansion::frontier) {
      args.fn = "frontier";
      args.in[2] = strake_pointer(STRAKE_U32, in);
      args.in[3] = strake_position();
    } else if (form == Expansion::expand) {
      args.fn = "expand";
    }
    args.out[0] = array_view(out);
    args.offsets = array_view(offsets);
    args.segments = segments;
    check(strake_transform(policy, &args));
  }
};

template <Expansion form>
struct ExpandedItems {
  ExpansionCall call;
  HOST_DEVICE uint32_t operator()(size_t i) const { return call.item<form>(i, call.segment_of(i)); }
};

}  // namespace bench
