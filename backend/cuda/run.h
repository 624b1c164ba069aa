/* The only launcher. */
#ifndef STRAKE_CUDA_RUN_H
#define STRAKE_CUDA_RUN_H

#include "backend/cuda/plan.h"
#include "backend/cuda/slots.h"

/* Checks the job's addresses, plans it, loads the kernels, takes the memory, launches, and delivers
 * host results. Nothing is written before the first launch. `job` is a copy, which this changes. */
strake_status strake_cuda_run(strake_policy *policy, const strake_planner *planner, void *job);

#endif
