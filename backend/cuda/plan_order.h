/* What the plans of merges and searches share. Each is one kernel, which may follow a short one
 * that finds where its tiles begin. */
#ifndef STRAKE_CUDA_PLAN_ORDER_H
#define STRAKE_CUDA_PLAN_ORDER_H

#include "backend/cuda/run.h"
#include "embedded.h"

/* After the header that gives it its types. */
#include "backend/cuda/kernels/merge_interface.h"

enum { STRAKE_AHEAD_THREADS = 128 };

/* The first files of each kernel. */
#define STRAKE_ORDER_FILES                                                                     \
  strake_text_cuda_merge_interface, strake_text_cuda_bytes, strake_text_cuda_views,            \
      strake_text_cuda_early_start, strake_text_cuda_distant_less, strake_text_cuda_held_keys, \
      strake_text_cuda_merge_path

/* Appends a launch whose parameters are `arguments` and the order's context. If it is not the
 * first, it starts early. */
strake_launch *strake_plan_ordered(strake_cuda_plan *plan, const strake_kernel_text *text,
                                   const uint32_t constants[STRAKE_MAX_CONSTANTS],
                                   strake_order *order, void *arguments, size_t bytes);

bool strake_any_strided(const strake_view *views, size_t count);

/* As many of `wanted` blocks as one SM has threads for. */
uint32_t strake_resident_blocks(const strake_gpu *gpu, size_t threads, size_t wanted);

#endif
