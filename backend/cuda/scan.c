#include "backend/cuda/call.h"
#include "policy/error.h"

static strake_status reach_views(const strake_cuda_call *call, strake_scan_job *job) {
  STRAKE_TRY(strake_cuda_reach_inputs(call, job->in, job->inputs, job->n));
  STRAKE_TRY(strake_cuda_reach_view(call, "out", &job->out, job->n));
  STRAKE_TRY(strake_cuda_reach_view(call, "init", &job->init, 1));
  return strake_cuda_reach_view(call, "total", &job->total, 1);
}

static strake_status scan(const strake_cuda_call *call, strake_scan_job job) {
  STRAKE_TRY(reach_views(call, &job));
  strake_scan_plan plan;
  STRAKE_TRY(strake_plan_scan(&call->policy->gpu, &job, &plan));
  const void *kernel;
  STRAKE_TRY(strake_cuda_prepare(&plan.launch, &kernel));

  strake_result_lease total;
  STRAKE_TRY(strake_result_open(call, "total", job.total, &total));
  strake_scratch_lease scratch;
  strake_status status = strake_scratch_open(call, plan.slot_bytes, &scratch);
  if (status == STRAKE_OK) {
    void *parameters[6 + STRAKE_MAX_INPUTS] = {&job.n, &scratch.parameter, &plan.prefetch_tiles,
                                               &total.address};
    void **end = strake_cuda_view_parameters(parameters + 4, &job.init, 1);
    end = strake_cuda_view_parameters(end, job.in, job.inputs);
    strake_cuda_view_parameters(end, &job.out, 1);
    status = strake_cuda_launch(call, &plan.launch, kernel, parameters);
    strake_scratch_close(call, &scratch);
  }
  return strake_result_close(call, &total, status);
}

strake_status strake_cuda_scan(strake_policy *policy, const strake_scan_job *job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, scan(&call, *job));
}
