#pragma once

#include <strake/strake.h>

#include "harness/cell.h"

namespace bench::cpu {

constexpr size_t item_counts[] = {100'000, 1'000'000, 100'000'000};
constexpr size_t program_items = 10'000'000;  // for the algorithms that have one size

void add_scan_cells(Suite &suite, strake_policy *policy);
void add_reduce_by_key_cells(Suite &suite, strake_policy *policy);
void add_segmented_cells(Suite &suite, strake_policy *policy);
void add_reduce_cells(Suite &suite, strake_policy *policy);
void add_copy_if_cells(Suite &suite, strake_policy *policy);
void add_select_cells(Suite &suite, strake_policy *policy);
void add_merge_sort_cells(Suite &suite, strake_policy *policy);
void add_sort_cells(Suite &suite, strake_policy *policy);
void add_histogram_cells(Suite &suite, strake_policy *policy);
void add_top_k_cells(Suite &suite, strake_policy *policy);
void add_merge_cells(Suite &suite, strake_policy *policy);
void add_search_cells(Suite &suite, strake_policy *policy);
void add_fill_cells(Suite &suite, strake_policy *policy);
void add_expansion_cells(Suite &suite, strake_policy *policy);
void add_transform_cells(Suite &suite, strake_policy *policy);
void add_adjacent_difference_cells(Suite &suite, strake_policy *policy);

}  // namespace bench::cpu
