// Runs segmented scans and reductions on poisoned, guarded memory, against the oracle.
#ifndef STRAKE_TESTS_SUPPORT_SEGMENT_CHECKS_H
#define STRAKE_TESTS_SUPPORT_SEGMENT_CHECKS_H

#include "support/checks.h"

namespace strake_test {

// Segment s is the items from bounds[s] up to bounds[s + 1].
using Bounds = std::vector<size_t>;

Bounds even_bounds(size_t n, size_t length);
// Lengths from 0 to `longest`.
Bounds random_bounds(size_t n, size_t longest, uint64_t seed = 1);
Bounds joined(std::initializer_list<Bounds> parts);
Bounds empty_segments(size_t count);

// Where segments start in every way that a tiled backend treats apart. For items of `item_size`
// bytes, the longest spans five tiles of 64 KiB.
std::vector<Bounds> uneven_bounds(size_t item_size);

// How a call is told of its segments.
struct Segments {
  enum Kind { kWhole, kRows, kKeys, kOffsets };
  Kind kind;
  Bounds bounds;
  size_t row_length = 0;
  strake_type type = 0;  // of the keys or offsets
  int64_t step = 1;      // from one key or offset to the next, in items
};
Segments whole(size_t n);
Segments rows(size_t n, size_t row_length);
Segments by_keys(const Bounds &bounds, strake_type type = STRAKE_U32, int64_t step = 1);
Segments by_offsets(const Bounds &bounds, strake_type type = STRAKE_I32, int64_t step = 1);

// Puts the keys or offsets in a policy's memory. Neighbouring segments' keys differ in one bit.
class PlacedSegments {
 public:
  PlacedSegments(Target target, const Segments &segments, size_t offset = 0);
  void restart(strake_scan_args &args) const;
  AssertionResult are_unchanged() const { return buffer_.holds(stored_); }

 private:
  Segments segments_;
  Items stored_;
  Buffer buffer_;
};

struct SegmentedAnswer {
  Items inclusive;
  Items exclusive;
  Items totals;
};
// `init` may be null.
SegmentedAnswer scan_segments(const Operator &op, const Items &items, const Segments &segments,
                              const void *init);

enum class Totals { kInMemory, kOnHost, kBackwardsInMemory };

struct SegmentedCase {
  Segments segments;
  Totals totals = Totals::kInMemory;
  size_t in_offset = 0;   // in units of the type's alignment; also moves the keys or offsets
  size_t out_offset = 0;  // also moves the totals
  bool in_place = false;
};

// Around the most items for which cuda gives each segment a block.
std::vector<SegmentedCase> small_offsets();

AssertionResult scans_segments(Target target, const Operator &op, ScanForm form,
                               const std::vector<SegmentedCase> &cases, uint64_t seed = 1);

// Of `form`, only `init`, `in` and `out` matter.
AssertionResult reduces(Target target, const Operator &op, ScanForm form,
                        const std::vector<SegmentedCase> &cases, uint64_t seed = 1);

// The reduction that gives the total of `scan`.
strake_reduce_args reduce_args(const strake_scan_args &scan);

}  // namespace strake_test

#endif
