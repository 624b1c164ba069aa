/* The plan of a transform, which also serves one in rows. */
#ifndef STRAKE_CUDA_PLAN_TRANSFORM_H
#define STRAKE_CUDA_PLAN_TRANSFORM_H

#include "backend/cuda/plan.h"

/* `job` is a strake_transform_job. */
strake_status strake_plan_transform(void *job, strake_cuda_plan *plan);

#endif
