/* The merge sort's kernels, fitted to the items and the GPU. */
#ifndef STRAKE_CUDA_MERGE_SORT_LAUNCHES_H
#define STRAKE_CUDA_MERGE_SORT_LAUNCHES_H

#include "backend/cuda/plan.h"

/* After the header that gives it its types. */
#include "backend/cuda/kernels/merge_sort_interface.h"

/* All of a job that decides its kernels. merge_sort_items.cu says what each means. */
typedef struct strake_merge_sort_shape {
  uint32_t keys, key_bytes, key_unit;
  uint32_t values, value_bytes, value_unit;
  uint32_t moved_key_bytes, moved_value_bytes; /* between passes */
  bool is_wide, is_strided;
  bool is_small; /* it has offsets, and takes one launch */
  uint32_t threads, items, blocks, ways;
} strake_merge_sort_shape;

/* Also finds the job's tuning row. */
strake_merge_sort_shape strake_shape_merge_sort(strake_cuda_plan *plan,
                                                const strake_segmented_sort_job *job);

typedef enum strake_merge_sort_step {
  STRAKE_SORT_SMALL,
  STRAKE_SORT_TILES,
  STRAKE_FIND_SPLITS,
  STRAKE_MERGE_RUNS
} strake_merge_sort_step;

/* For `tiles` tiles at a time. */
strake_launch *strake_plan_merge_sort_step(strake_cuda_plan *plan, strake_merge_sort_step step,
                                           strake_segmented_sort_job *job,
                                           const strake_merge_sort_shape *shape, size_t tiles,
                                           strake_merge_sort_arguments *arguments);

/* The kernel that reads the offsets. */
void strake_plan_merge_sort_segments(strake_cuda_plan *plan, const strake_segmented_sort_job *job,
                                     strake_merge_sort_arguments *arguments,
                                     strake_offset_arguments *offsets);

void strake_plan_small_merge_sort(strake_cuda_plan *plan, strake_segmented_sort_job *job,
                                  const strake_merge_sort_shape *shape,
                                  strake_merge_sort_arguments *arguments,
                                  strake_offset_arguments *offsets);

#endif
