#include <string.h>

#include "backend/cuda/call.h"
#include "policy/error.h"

static CUresult queue_memset(const strake_fill_job *job, CUstream stream) {
  const strake_driver_table *driver = &strake_driver;
  const CUdeviceptr to = (CUdeviceptr)job->first;
  const size_t width = job->pattern_size, count = job->run_bytes / width;
  uint32_t value = 0; /* GPUs and their hosts are little-endian */
  memcpy(&value, job->pattern, width);
  if (job->rank == 0)
    return width == 1   ? driver->cuMemsetD8Async(to, (uint8_t)value, count, stream)
           : width == 2 ? driver->cuMemsetD16Async(to, (uint16_t)value, count, stream)
                        : driver->cuMemsetD32Async(to, value, count, stream);
  const size_t pitch = job->strides[0], rows = job->extents[0];
  return width == 1   ? driver->cuMemsetD2D8Async(to, pitch, (uint8_t)value, count, rows, stream)
         : width == 2 ? driver->cuMemsetD2D16Async(to, pitch, (uint16_t)value, count, rows, stream)
                      : driver->cuMemsetD2D32Async(to, pitch, value, count, rows, stream);
}

static strake_status fill_by_kernel(const strake_cuda_call *call, const strake_fill_job *job,
                                    strake_fill_plan *plan) {
  strake_tuning_log("cuda", &plan->launch.call, plan->launch.row, plan->launch.route);
  /* Only a long pattern's last piece can need another kernel. It is fetched first, so that a
   * failure to compile writes nothing. */
  const void *kernel;
  const size_t last = (job->pattern_size - 1) / STRAKE_FILL_PIECE * STRAKE_FILL_PIECE;
  if (last > 0) {
    strake_plan_fill_piece(job, last, plan);
    STRAKE_TRY(strake_jit_kernel(&plan->launch.request, &kernel));
  }
  for (size_t from = 0; from <= last; from += STRAKE_FILL_PIECE) {
    strake_plan_fill_piece(job, from, plan);
    STRAKE_TRY(strake_jit_kernel(&plan->launch.request, &kernel));
    STRAKE_TRY(
        strake_cuda_launch(call, &plan->launch, kernel, (void *[]){&plan->runs, plan->pattern}));
  }
  return STRAKE_OK;
}

static strake_status fill(const strake_cuda_call *call, strake_fill_job job) {
  bool is_pageable;
  STRAKE_TRY(strake_cuda_reach(call, "first", &job.first, job.span_bytes, &is_pageable));
  strake_fill_plan plan;
  const char *memset_route = strake_plan_fill(&call->policy->gpu, &job, &plan.launch);
  if (memset_route && !is_pageable) {
    strake_tuning_log("cuda", &plan.launch.call, plan.launch.row, memset_route);
    if (call->is_warm_up) return STRAKE_OK;
    const CUresult result = queue_memset(&job, call->policy->stream);
    /* The driver states no limits on a memset's shape, but has some. */
    if (result != CUDA_ERROR_INVALID_VALUE) return strake_driver_status(result, "cuMemset");
  }
  return fill_by_kernel(call, &job, &plan);
}

strake_status strake_cuda_fill(strake_policy *policy, const strake_fill_job *job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, fill(&call, *job));
}
