/* Each of the sort's kernels as a launch: its text, constants, grid and shared memory. */
#ifndef STRAKE_CUDA_SORT_LAUNCHES_H
#define STRAKE_CUDA_SORT_LAUNCHES_H

#include "backend/cuda/plan.h"

/* After the header that gives it its types. */
#include "backend/cuda/kernels/sort_interface.h"

/* What a sort's kernels are compiled for. sort_order.cu and sort_items.cu explain the fields. */
typedef struct strake_sort_shape {
  uint32_t key_bytes, order;
  uint32_t value_bytes, value_unit, value_words;
  bool has_records, is_wide, has_limit;
  uint32_t arranged_bytes, arranged_unit; /* of the large values for sort_arrange.cu; or 0 */
} strake_sort_shape;

/* In registers and in shared memory. */
static inline size_t strake_sort_item_bytes(const strake_sort_shape *shape) {
  return (shape->key_bytes == 8 ? 8 : 4) + 4 * (size_t)shape->value_words;
}

/* Appends the one-block sort, or returns false if the plan's row has no room in it for n items. */
bool strake_plan_block_sort(strake_cuda_plan *plan, const strake_sort_shape *shape,
                            strake_sort_arguments *arguments);

/* Appends the histogram, the passes, and any shortcut that the plan's row allows. Sets the tiles
 * and features in `arguments`. */
void strake_plan_sort_passes(strake_cuda_plan *plan, const strake_sort_shape *shape,
                             strake_sort_arguments *arguments, strake_arrange_arguments *arrange);

/* Appends the gather of a shape with `arranged_bytes`. */
void strake_plan_sort_gather(strake_cuda_plan *plan, const strake_sort_shape *shape,
                             strake_sort_arguments *arguments, strake_arrange_arguments *arrange);

#endif
