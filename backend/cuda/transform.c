#include "backend/cuda/call.h"
#include "policy/error.h"

static strake_status transform(const strake_cuda_call *call, strake_transform_job job) {
  STRAKE_TRY(strake_cuda_reach_inputs(call, job.in, job.inputs, job.n));
  STRAKE_TRY(strake_cuda_reach_outputs(call, job.out, job.outputs, job.n));
  strake_transform_plan plan;
  strake_plan_transform(&call->policy->gpu, &job, &plan);
  const void *kernel;
  STRAKE_TRY(strake_cuda_prepare(&plan.launch, &kernel));

  void *parameters[3 + STRAKE_MAX_INPUTS + STRAKE_MAX_OUTPUTS] = {&job.n, &plan.head, &plan.packs};
  void **end = strake_cuda_view_parameters(parameters + 3, job.in, job.inputs);
  strake_cuda_view_parameters(end, job.out, job.outputs);
  return strake_cuda_launch(call, &plan.launch, kernel, parameters);
}

strake_status strake_cuda_transform(strake_policy *policy, const strake_transform_job *job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, transform(&call, *job));
}
