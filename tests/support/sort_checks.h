// Runs sorts on poisoned, guarded memory, against std::stable_sort.
#ifndef STRAKE_TESTS_SUPPORT_SORT_CHECKS_H
#define STRAKE_TESTS_SUPPORT_SORT_CHECKS_H

#include <optional>

#include "support/reorder_checks.h"

namespace strake_test {

struct SortForm {
  size_t value_size = 0;
  bool descending = false;
  bool keys_in_place = true;
  bool values_in_place = true;
  size_t offset = 0;           // in units of each type's alignment
  strake_type index_type = 0;  // if set, the values are strake_index()
  bool discards_keys = false;
  bool nans_greatest = false;
  uint32_t low_bit = 0, bits = 0;
  int64_t steps[4] = {1, 1, 1, 1};  // in items: keys, values, sorted_keys and sorted_values
  std::optional<size_t> limit = std::nullopt;
  size_t row_length = 0;
  Order offsets = {};  // before offset_base is added
  strake_type offset_type = STRAKE_I32;
  int64_t offset_base = 0, offset_step = 1;
  bool has_positions = false;  // with index_type: strake_position() in place of strake_index()
  // If set, a `less` orders keys of a blob_type by these bits of their first and last bytes.
  uint32_t less_mask = 0;
};

strake_sort_args sort_args(size_t n, strake_view keys, strake_view values = {},
                           strake_view sorted_keys = {}, strake_view sorted_values = {},
                           bool descending = false);

// Random bits, but only `distinct` different keys.
Items repeated_keys(strake_type type, size_t n, size_t distinct, uint64_t seed = 1);

// Both signs of zero, the least number, one, the greatest number, infinity, and four NaNs.
Items special_reals(strake_type type, size_t n);

// Offsets from `first` on, for segments of these lengths.
Order offsets_of(const Order &lengths, size_t first = 0);

// Sorts the items that `order` names, stably, by their keys.
void sort_order(const Items &keys, const SortForm &form, Order &order);
Order first_numbers(size_t n);

// Bit for bit, since a sort must not even change a NaN.
AssertionResult holds_bits(const Buffer &buffer, const Items &items);

AssertionResult sorts(Target target, const Items &keys, const SortForm &form);

}  // namespace strake_test

#endif
