/* One column of a gather, which the sort also uses for its large values. */
#ifndef STRAKE_CUDA_PLAN_GATHER_H
#define STRAKE_CUDA_PLAN_GATHER_H

#include "backend/cuda/plan.h"

/* Appends a launch that moves items of `size` bytes. `index_bytes` is 0 if there are no indices.
 * Addresses that a workspace will give are still NULL; with `from_index`, `from` stays so. */
void strake_plan_gather(strake_cuda_plan *plan, strake_gather_arguments *arguments, size_t size,
                        size_t index_bytes, bool from_index);

#endif
