/* Reductions that work in registers. The others are scans that keep only their totals. */
#ifndef STRAKE_CUDA_PLAN_REDUCE_H
#define STRAKE_CUDA_PLAN_REDUCE_H

#include "backend/cuda/plan.h"

/* Whether the job is one for strake_plan_reduce. */
bool strake_reduces_in_registers(const strake_gpu *gpu, const strake_segmented_job *job);

void strake_plan_reduce(strake_segmented_job *rows, strake_cuda_plan *plan);

#endif
