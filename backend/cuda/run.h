/* The only launcher. */
#ifndef STRAKE_CUDA_RUN_H
#define STRAKE_CUDA_RUN_H

#include "backend/cuda/plan.h"
#include "backend/cuda/slots.h"

/* Checks the job's addresses, plans it, loads the kernels, takes the memory, launches, and delivers
 * host results. Nothing is written before the first launch. `job` is a copy, which this changes. */
#define STRAKE_CUDA_RUN(policy, planner, job)                          \
  ((void)sizeof(char[sizeof *(job) <= STRAKE_MAX_JOB_BYTES ? 1 : -1]), \
   strake_cuda_run(policy, planner, job, sizeof *(job)))

enum { STRAKE_MAX_JOB_BYTES = 2048 };
strake_status strake_cuda_run(strake_policy *policy, const strake_planner *planner, void *job,
                              size_t job_size);

#endif
