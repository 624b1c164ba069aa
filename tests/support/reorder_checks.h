// Runs copy_if on poisoned, guarded memory, against plain C++.
#ifndef STRAKE_TESTS_SUPPORT_REORDER_CHECKS_H
#define STRAKE_TESTS_SUPPORT_REORDER_CHECKS_H

#include "support/fixture.h"

namespace strake_test {

using Order = std::vector<size_t>;

// `onto`, with its first items replaced by those of `items` in that order.
Items gathered(const Items &items, const Order &order, Items onto);

// A struct of `size` bytes named blob, as aligned as that size allows, up to 8.
strake_type blob_type(size_t size);

enum class Keep { kNone, kAll, kHalf, kFew, kLongRuns, kOnlyTheLast };

// Whether item i of n is kept.
bool keeps(Keep keep, size_t i, size_t n, Random &random);

struct CopyIfCase {
  size_t n;
  Keep keep = Keep::kHalf;
  size_t in_offset = 0;  // in units of the type's alignment
  size_t out_offset = 0;
  bool in_place = false;
  size_t capacity = 0;
};

strake_copy_if_args copy_if_args(size_t n, const char *source, const char *when,
                                 std::initializer_list<strake_view> in,
                                 std::initializer_list<strake_view> out);

// Keeps the odd items of an integer type or a blob_type. The count goes to the host and to memory
// in turn.
AssertionResult copies_if(Target target, strake_type type, const std::vector<CopyIfCase> &cases);

}  // namespace strake_test

#endif
