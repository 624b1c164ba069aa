#pragma once

#include "gpu/device.h"
#include "harness/cell.h"

namespace bench::gpu {

// One function to a file, which keeps each run of nvcc short.
void add_sum_scan_cells(Suite &suite, const Device &device);
void add_typed_scan_cells(Suite &suite, const Device &device);
void add_variant_scan_cells(Suite &suite, const Device &device);
void add_segmented_cells(Suite &suite, const Device &device);
void add_reorder_cells(Suite &suite, const Device &device);
void add_fill_cells(Suite &suite, const Device &device);
void add_transform_cells(Suite &suite, const Device &device);
void add_limit_cells(Suite &suite, const Device &device);
void add_scratch_cells(Suite &suite, const Device &device);
void add_compile_cells(Suite &suite, const Device &device);

}  // namespace bench::gpu
