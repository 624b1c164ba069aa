/* The planners of scans and reductions. Their job is a strake_segmented_job, their arguments are a
 * strake_scan_arguments, and each of their launches has a scan's binding. */
#ifndef STRAKE_CUDA_PLAN_SCAN_H
#define STRAKE_CUDA_PLAN_SCAN_H

#include "backend/cuda/plan.h"

extern const strake_planner strake_scan_planner;
extern const strake_planner strake_reduce_planner;

void strake_list_scan_operands(void *job, strake_cuda_operands *operands);

/* Whether a job with no segments is one for strake_reduce_planner. */
bool strake_reduces_in_registers(const strake_scan_job *job);

#endif
