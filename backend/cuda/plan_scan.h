/* The planner of scans and reductions, and what its two files share. Its job is a
 * strake_segmented_job, and its arguments start with a strake_scan_arguments. */
#ifndef STRAKE_CUDA_PLAN_SCAN_H
#define STRAKE_CUDA_PLAN_SCAN_H

#include "backend/cuda/plan_tiles.h"

extern const strake_planner strake_scan_planner;

enum { FORM = STRAKE_TILE_CONSTANT_COUNT };
enum { WHOLE, LONG_ROWS, SHORT_ROWS, BY_KEY, BY_OFFSET }; /* as in scan_form.cu */

#define STRAKE_ACCUMULATOR_FILES                                         \
  strake_text_cuda_numbers, strake_text_cuda_located, STRAKE_TILE_FILES, \
      strake_text_cuda_scan_form, strake_text_cuda_scan_operator, strake_text_cuda_scan_items
#define STRAKE_SCAN_FILES \
  STRAKE_ACCUMULATOR_FILES, strake_text_cuda_thread_sweeps, strake_text_cuda_tile_scan

/* Appends a launch that has the scan's binding, the plan's arguments and `init`, and perhaps its
 * inputs and `out`. */
strake_launch *strake_plan_scan_launch(strake_cuda_plan *plan, const strake_kernel_text *text,
                                       strake_scan_job *scan, bool passes_items);

/* For a job with keys or offsets. `places` is what its tiles must cover. */
strake_status strake_plan_segmented_scan(strake_cuda_plan *plan, strake_segmented_job *job,
                                         strake_tiles tiles, size_t places);

#endif
