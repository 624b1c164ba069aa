// Float sums that restart at each segment. As with whole scans, the prefixes are drawn at random
// and the items follow from them.
#pragma once

#include <string>
#include <vector>

#include "harness/cell.h"
#include "harness/library.h"
#include "problems/random.h"

namespace bench {

// A layout says where segment s starts, and which segment item i is in. The last one is cut at n.

struct Rows {
  size_t length;
  HOST_DEVICE size_t start(size_t segment) const { return segment * length; }
  HOST_DEVICE size_t segment_of(size_t i) const { return i / length; }
};

// Lengths from 1 to nearly twice the mean.
struct RandomLengths {
  size_t mean;
  HOST_DEVICE size_t start(size_t segment) const {
    return segment ? segment * mean + random_bits(segment, 7) % mean : 0;
  }
  HOST_DEVICE size_t segment_of(size_t i) const { return i / mean - (i < start(i / mean)); }
};

// One segment of `huge` items, after the first `before` of a great many short ones.
struct OneHuge {
  RandomLengths others;
  size_t before, huge;
  HOST_DEVICE size_t start(size_t segment) const {
    return others.start(segment) + (segment > before ? huge : 0);
  }
  HOST_DEVICE size_t segment_of(size_t i) const {
    if (i < start(before)) return others.segment_of(i);
    return i < start(before + 1) ? before : others.segment_of(i - huge);
  }
};

// Any of the three, so that the checks are compiled once.
class Segments {
 public:
  static Segments rows(size_t n, size_t length) { return {n, length, {}}; }
  static Segments random(size_t n, size_t mean) { return {n, 0, {{mean}, 0, 0}}; }
  // Half the items are in one segment, and the rest have a mean length of 16.
  static Segments uneven(size_t n) { return {n, 0, {{16}, n / 64, n / 2}}; }

  size_t items() const { return n_; }
  size_t row_length() const { return rows_.length; }
  size_t count() const { return segment_of(n_ - 1) + 1; }

  HOST_DEVICE size_t start(size_t segment) const {
    const size_t first = rows_.length ? rows_.start(segment) : uneven_.start(segment);
    return first < n_ ? first : n_;
  }
  HOST_DEVICE size_t segment_of(size_t i) const {
    return rows_.length ? rows_.segment_of(i) : uneven_.segment_of(i);
  }

 private:
  Segments(size_t n, size_t length, OneHuge uneven) : n_(n), rows_{length}, uneven_(uneven) {}

  size_t n_;
  Rows rows_;
  OneHuge uneven_;
};

struct SegmentKeys {
  Segments segments;
  HOST_DEVICE uint32_t operator()(size_t i) const {
    return static_cast<uint32_t>(segments.segment_of(i));
  }
};

struct SegmentOffsets {
  Segments segments;
  HOST_DEVICE int32_t operator()(size_t s) const { return static_cast<int32_t>(segments.start(s)); }
};

// Below 64. A reduction may add items that are not neighbours, and their sums too must stay far
// below 2^24, where floats stop being exact.
struct SegmentPrefixes {
  HOST_DEVICE float operator()(size_t i) const {
    return static_cast<float>(random_bits(i, 0) >> 58);
  }
};

struct SegmentItems {
  Segments segments;
  HOST_DEVICE float operator()(size_t i) const {
    const bool is_first = i == segments.start(segments.segment_of(i));
    return SegmentPrefixes{}(i) - (is_first ? 0 : SegmentPrefixes{}(i - 1));
  }
};

struct SegmentTotals {
  Segments segments;
  HOST_DEVICE float operator()(size_t s) const {
    return SegmentPrefixes{}(segments.start(s + 1) - 1);
  }
};

// How a call is told the segments.
enum class Bounds { none, rows, keys, offsets };

struct SegmentedCase {
  std::string name;
  bool is_scan;
  Segments segments;
  Bounds bounds;
  Set set = Set::standard;
};

inline std::vector<SegmentedCase> segmented_cases(size_t n) {
  const std::pair<const char *, Segments> irregular[] = {{"short", Segments::random(n, 16)},
                                                         {"long", Segments::random(n, 10'000)},
                                                         {"uneven", Segments::uneven(n)}};
  std::vector<SegmentedCase> cases;
  for (const bool is_scan : {true, false}) {
    const std::string stem = is_scan ? "scan/" : "reduce/";
    if (!is_scan) cases.push_back({stem + "f32", false, Segments::rows(n, n), Bounds::none});
    for (const size_t length : {7, 32, 33, 100, 1000, 1024, 131072})
      if (length < n)
        cases.push_back({stem + "rows-" + std::to_string(length), is_scan,
                         Segments::rows(n, length), Bounds::rows,
                         length <= 100 && length != 32 ? Set::full : Set::standard});
    for (const auto &[name, segments] : irregular) {
      if (is_scan) cases.push_back({stem + "keys-" + name, true, segments, Bounds::keys});
      cases.push_back({stem + "offsets-" + name, is_scan, segments, Bounds::offsets});
    }
  }
  return cases;
}

struct SegmentedCall {
  Segments segments;
  Bounds bounds;
  const float *in;
  const uint32_t *keys;
  const int32_t *offsets;
  float *out;

  size_t bytes_read() const {
    const size_t n = segments.items();
    return n * sizeof *in + (bounds == Bounds::keys ? n * sizeof *keys : 0) +
           (bounds == Bounds::offsets ? (segments.count() + 1) * sizeof *offsets : 0);
  }

  void scan(strake_policy *policy) const {
    auto args = common_args<strake_scan_args>();
    if (bounds == Bounds::keys) args.keys = array_view(keys);
    check(strake_scan(policy, &args));
  }

  void reduce(strake_policy *policy) const {
    const auto args = common_args<strake_reduce_args>();
    check(strake_reduce(policy, &args));
  }

  template <class Args>
  Args common_args() const {
    Args args = {};
    args.n = segments.items();
    args.in[0] = array_view(in);
    args.out = array_view(out);
    if (bounds == Bounds::rows) args.row_length = segments.row_length();
    if (bounds == Bounds::offsets) {
      args.offsets = array_view(offsets);
      args.segments = segments.count();
    }
    return args;
  }
};

}  // namespace bench
