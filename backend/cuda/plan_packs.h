/* What the plans of item-by-item kernels share: packs of adjacent items, for wide accesses. */
#ifndef STRAKE_CUDA_PLAN_PACKS_H
#define STRAKE_CUDA_PLAN_PACKS_H

#include "backend/cuda/run.h"
#include "embedded.h"

enum {
  THREADS,
  UNROLL,
  PACK_ITEMS,
  SHIFTED_INPUTS,
  SHIFTED_OUTPUTS,
  HAS_LIMIT,
  STRAKE_PACK_CONSTANT_COUNT
};

#define STRAKE_PACK_FILES                                                           \
  strake_text_cuda_bytes, strake_text_cuda_limit, strake_text_cuda_parallel_for,    \
      strake_text_cuda_divisor, strake_text_cuda_row_views, strake_text_cuda_views, \
      strake_text_cuda_packs
#define STRAKE_PACK_CONSTANTS                                                     \
  STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(PACK_ITEMS), \
      STRAKE_CONSTANT(SHIFTED_INPUTS), STRAKE_CONSTANT(SHIFTED_OUTPUTS),          \
      STRAKE_CONSTANT(HAS_LIMIT)

/* A strake_kernel_text for the kernel in these files. */
#define STRAKE_PACK_KERNEL(name, ...)                                                            \
  {                                                                                              \
    name, (const char *const[]){STRAKE_PACK_FILES, __VA_ARGS__, NULL}, { STRAKE_PACK_CONSTANTS } \
  }

/* For a kernel whose packs cannot start at an aligned address of its choice. */
typedef struct strake_packs {
  size_t items;
  size_t bytes; /* in all the inputs */
  bool are_shifted;
  bool are_large;
} strake_packs;

/* Packs start at item 0, and afresh at each row if `row_length` is not 0. */
strake_packs strake_packs_of_rows(const strake_view *in, size_t inputs, size_t row_length);

/* Finds the algorithm's row, and appends a launch over the job's views that lacks only a binding.
 * At least `least_head` items, 0 or 1, come before the first pack. */
strake_launch *strake_plan_packs(strake_cuda_plan *plan, const strake_kernel_text *text,
                                 strake_algorithm algorithm, strake_transform_job *job,
                                 size_t least_head);

#endif
