#pragma once

#include "gpu/device.h"
#include "harness/cell.h"

namespace bench::gpu {

void add_scan_cells(Suite &suite, const Device &device);
void add_reduce_by_key_cells(Suite &suite, const Device &device);
void add_segmented_cells(Suite &suite, const Device &device);
void add_reduce_cells(Suite &suite, const Device &device);
void add_copy_if_cells(Suite &suite, const Device &device);
void add_select_cells(Suite &suite, const Device &device);
void add_merge_sort_cells(Suite &suite, const Device &device);
void add_sort_cells(Suite &suite, const Device &device);
void add_histogram_cells(Suite &suite, const Device &device);
void add_top_k_cells(Suite &suite, const Device &device);
void add_merge_cells(Suite &suite, const Device &device);
void add_search_cells(Suite &suite, const Device &device);
void add_adapter_cells(Suite &suite, const Device &device);
void add_job_cells(Suite &suite, const Device &device);
void add_fill_cells(Suite &suite, const Device &device);
void add_expansion_cells(Suite &suite, const Device &device);
void add_transform_cells(Suite &suite, const Device &device);
void add_adjacent_difference_cells(Suite &suite, const Device &device);
void add_column_cells(Suite &suite, const Device &device);
void add_host_time_cells(Suite &suite, const Device &device);
void add_limit_cells(Suite &suite, const Device &device);
void add_scratch_cells(Suite &suite, const Device &device);
void add_compile_cells(Suite &suite, const Device &device);

}  // namespace bench::gpu
