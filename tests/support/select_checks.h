// Runs unique, partition and copy_if by flags on poisoned, guarded memory, against <algorithm>.
#ifndef STRAKE_TESTS_SUPPORT_SELECT_CHECKS_H
#define STRAKE_TESTS_SUPPORT_SELECT_CHECKS_H

#include <optional>

#include "support/reorder_checks.h"

namespace strake_test {

enum class Select { kUnique, kFlagged, kPartition, kPartitionIntoOne };

struct SelectCase {
  size_t n;
  Keep keep = Keep::kHalf;
  size_t in_offset = 0;  // in units of each type's alignment
  size_t out_offset = 0;
  bool in_place = false;
  size_t capacity = 0;  // not in a partition
  std::optional<size_t> limit{};
};

// Moves a column of each type, with no source. The first is the key of a unique, and the other
// calls get flags as one more input. With `step` above 1, every array is strided.
AssertionResult selects(Target target, Select call, const std::vector<strake_type> &types,
                        const std::vector<SelectCase> &cases, size_t step = 1);

}  // namespace strake_test

#endif
