/* The planner of scans and reductions. Its job is a strake_segmented_job, its arguments are a
 * strake_scan_arguments, and each of its launches has a scan's binding. */
#ifndef STRAKE_CUDA_PLAN_SCAN_H
#define STRAKE_CUDA_PLAN_SCAN_H

#include "backend/cuda/plan.h"

extern const strake_planner strake_scan_planner;

#endif
