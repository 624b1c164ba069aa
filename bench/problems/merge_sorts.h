// Sorts by a comparator, and sorts of segments.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "problems/keys.h"
#include "problems/segments.h"

namespace bench {

struct alignas(16) Event {
  static constexpr char type_name[] = "event";
  double time;
  uint64_t id;
};

// An id is its event's place, so a check also shows that a sort is stable.
template <template <class> class Keys>
struct Events {
  HOST_DEVICE Event operator()(size_t i) const { return {Keys<double>{}(i), i}; }
};

// A type of its own, so that no peer can swap in a radix sort.
struct ComesBefore {
  HOST_DEVICE bool operator()(const Event &a, const Event &b) const { return a.time < b.time; }
  template <class Key>
  HOST_DEVICE bool operator()(Key a, Key b) const {
    return a < b;
  }
};

template <class Key>
void sort_by_less(strake_policy *policy, size_t n, const Key *keys, Key *sorted_keys) {
  strake_sort_args args = {};
  args.n = n;
  args.keys = array_view(keys);
  args.sorted_keys = array_view(sorted_keys);
  args.source = sizeof(Key) == 4 ? "bool less(uint32_t a, uint32_t b) { return a < b; }"
                : sizeof(Key) == 8
                    ? "bool less(uint64_t a, uint64_t b) { return a < b; }"
                    : "typedef struct { _Alignas(16) double time; uint64_t id; } event;"
                      "bool less(event a, event b) { return a.time < b.time; }";
  args.less = "less";
  check(strake_sort(policy, &args));
}

// Lengths from 0 with a tail of exponent 1.1, up to a 64th of the items. The mean is about 30.
inline std::vector<int32_t> power_law_offsets(size_t n) {
  std::vector<int32_t> offsets = {0};
  for (size_t start = 0; start < n; offsets.push_back(static_cast<int32_t>(start))) {
    const double length = 4 * (pow(random_fraction(offsets.size(), 7), -1 / 1.1) - 1);
    start = std::min(start + static_cast<size_t>(std::min(length, static_cast<double>(n) / 64)), n);
  }
  return offsets;
}

// A mean of 0 stands for the power law.
inline std::vector<int32_t> sort_offsets(size_t n, size_t mean) {
  if (mean == 0) return power_law_offsets(n);
  const Segments segments = Segments::random(n, mean);
  std::vector<int32_t> offsets(segments.count() + 1);
  for (size_t s = 0; s < offsets.size(); s++) offsets[s] = static_cast<int32_t>(segments.start(s));
  return offsets;
}

inline std::string lengths_name(size_t mean) { return mean ? std::to_string(mean) : "power-law"; }

// With `positions` it is an argsort of rows, as torch.sort does; else `offsets` has the segments.
template <class Key>
struct SegmentedSortCall {
  size_t n, segments;
  const int32_t *offsets;
  const Key *keys;
  Key *sorted_keys;
  int64_t *positions;

  void run(strake_policy *policy) const {
    strake_sort_args args = {};
    args.n = n;
    args.keys = array_view(keys);
    args.sorted_keys = array_view(sorted_keys);
    if (positions) {
      args.values = strake_position();
      args.sorted_values = array_view(positions);
      args.nans_greatest = true;
      args.row_length = n / segments;
    } else {
      args.offsets = array_view(offsets);
      args.segments = segments;
    }
    check(strake_sort(policy, &args));
  }
};

}  // namespace bench
