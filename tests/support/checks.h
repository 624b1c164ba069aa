// Runs an algorithm on poisoned, guarded memory and compares every bit with the oracle's.
#ifndef STRAKE_TESTS_SUPPORT_CHECKS_H
#define STRAKE_TESTS_SUPPORT_CHECKS_H

#include "support/fixture.h"
#include "support/operators.h"

namespace strake_test {

// Item counts on both sides of every vector, warp, tile and 32-tile edge that a backend may have.
std::vector<size_t> edge_sizes(size_t item_size);

struct FillCase {
  Bytes value;
  size_t offset;  // of the lowest address, past a 256-byte boundary
  std::vector<size_t> extents;
  std::vector<int64_t> strides;  // one extent and no stride: strake_fill_n
};

// A value of `size` bytes that repeats every `period` bytes and no sooner.
Bytes pattern(size_t size, size_t period);
Bytes pattern(size_t size);

// The cases share one buffer, which saves round trips to a GPU.
AssertionResult fills(Target target, const std::vector<FillCase> &cases);

// Transforms arrays. `offsets` are in units of each type's alignment, the inputs' first.
AssertionResult transforms(Target target, const char *source, const char *fn,
                           const std::vector<Items> &in, const std::vector<Items> &expected,
                           const std::vector<size_t> &offsets = {});

// What a scan's kernel is compiled for, beside its operator.
struct ScanForm {
  bool exclusive = false;
  bool init = false;
  bool total = false;
  strake_type in = 0;  // 0: the operator's type
  strake_type out = 0;
};
constexpr ScanForm kInclusive{};
constexpr ScanForm kExclusiveWithInitAndTotal{true, true, true};

struct ScanCase {
  size_t n;
  size_t in_offset = 0;  // in units of the type's alignment
  size_t out_offset = 0;
  bool in_place = false;
};
std::vector<ScanCase> edge_cases(size_t item_size);

strake_scan_args scan_args(const Operator &op, size_t n, strake_view in, strake_view out);
Items inclusive_scan(const Operator &op, const Items &items);

AssertionResult scans(Target target, const Operator &op, ScanForm form,
                      const std::vector<ScanCase> &cases, uint64_t seed = 1);

}  // namespace strake_test

#endif
