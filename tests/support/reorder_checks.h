// Runs copy_if and sort on poisoned, guarded memory, against plain C++.
#ifndef STRAKE_TESTS_SUPPORT_REORDER_CHECKS_H
#define STRAKE_TESTS_SUPPORT_REORDER_CHECKS_H

#include "support/fixture.h"

namespace strake_test {

// A struct of `size` bytes named blob, as aligned as that size allows, up to 8.
strake_type blob_type(size_t size);

enum class Keep { kNone, kAll, kHalf, kFew, kLongRuns, kOnlyTheLast };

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

struct SortForm {
  size_t value_size = 0;
  bool descending = false;
  bool keys_in_place = true;
  bool values_in_place = true;
  size_t offset = 0;  // in units of each type's alignment
};

// Random bits, but only `distinct` different keys.
Items repeated_keys(strake_type type, size_t n, size_t distinct, uint64_t seed = 1);

AssertionResult sorts(Target target, const Items &keys, SortForm form);

}  // namespace strake_test

#endif
