#include "backend/cuda/call.h"
#include "policy/error.h"

static strake_status launch(const strake_cuda_call *call, strake_copy_if_job *job,
                            strake_copy_if_plan *plan, const void *kernel) {
  strake_transform_job *items = &job->transform;
  uint32_t count_bytes = job->count.kind ? (uint32_t)strake_type_size(job->count.type) : 0;
  strake_scratch_lease scratch;
  STRAKE_TRY(strake_scratch_open(call, plan->slot_bytes, &scratch));
  void *parameters[6 + STRAKE_MAX_INPUTS + STRAKE_MAX_OUTPUTS] = {
      &items->n,        &job->capacity, &scratch.parameter, &plan->prefetch_tiles,
      &job->count.data, &count_bytes};
  void **end = strake_cuda_view_parameters(parameters + 6, items->in, items->inputs);
  strake_cuda_view_parameters(end, items->out, items->outputs);
  const strake_status status = strake_cuda_launch(call, &plan->launch, kernel, parameters);
  strake_scratch_close(call, &scratch);
  return status;
}

static strake_status copy_if(const strake_cuda_call *call, strake_copy_if_job job) {
  strake_transform_job *items = &job.transform;
  STRAKE_TRY(strake_cuda_reach_inputs(call, items->in, items->inputs, items->n));
  STRAKE_TRY(strake_cuda_reach_outputs(call, items->out, items->outputs, job.capacity));
  STRAKE_TRY(strake_cuda_reach_view(call, "count", &job.count, 1));
  strake_copy_if_plan plan;
  STRAKE_TRY(strake_plan_copy_if(&call->policy->gpu, items, &plan));
  const void *kernel;
  STRAKE_TRY(strake_cuda_prepare(&plan.launch, &kernel));
  strake_result_lease count;
  STRAKE_TRY(strake_result_open(call, "count", job.count, &count));
  job.count.data = count.address;
  return strake_result_close(call, &count, launch(call, &job, &plan, kernel));
}

strake_status strake_cuda_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, copy_if(&call, *job));
}
