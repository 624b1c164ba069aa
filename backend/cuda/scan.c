#include "backend/cuda/call.h"
#include "policy/error.h"

static strake_status reach_views(const strake_cuda_call *call, strake_segmented_job *job) {
  strake_scan_job *scan = &job->scan;
  STRAKE_TRY(strake_cuda_reach_inputs(call, scan->in, scan->inputs, scan->n));
  STRAKE_TRY(strake_cuda_reach_view(call, "keys", &job->keys, scan->n));
  STRAKE_TRY(strake_cuda_reach_view(call, "offsets", &job->offsets, job->segments + 1));
  STRAKE_TRY(strake_cuda_reach_view(call, "out", &scan->out, scan->n));
  STRAKE_TRY(strake_cuda_reach_view(call, "init", &scan->init, 1));
  return strake_cuda_reach_view(
      call, scan->out.kind || scan->finish ? "total" : "total, or a reduction's out", &scan->total,
      job->segments ? job->segments : 1);
}

static strake_status launch_empty_totals(const strake_cuda_call *call, strake_segmented_job *job,
                                         const strake_launch *launch, const void *kernel) {
  void *parameters[3] = {&job->segments, &job->scan.total};
  strake_cuda_view_parameters(parameters + 2, &job->scan.init, 1);
  return strake_cuda_launch(call, launch, kernel, parameters);
}

static strake_status launch_scan(const strake_cuda_call *call, strake_segmented_job *job,
                                 strake_scan_plan *plan, const void *kernel) {
  strake_scan_job *scan = &job->scan;
  strake_launch empty_totals;
  const void *empty_totals_kernel = NULL;
  if (job->offsets.kind && scan->total.kind) {
    strake_plan_empty_totals(plan, &empty_totals);
    STRAKE_TRY(strake_jit_kernel(&empty_totals.request, &empty_totals_kernel));
  }
  strake_scratch_lease scratch;
  STRAKE_TRY(strake_scratch_open(call, plan->slot_bytes, &scratch));
  void *parameters[6 + STRAKE_MAX_INPUTS] = {&plan->shape, &scratch.parameter, &scan->total,
                                             job->keys.kind ? &job->keys : &job->offsets};
  void **end = strake_cuda_view_parameters(parameters + 4, &scan->init, 1);
  end = strake_cuda_view_parameters(end, scan->in, scan->inputs);
  strake_cuda_view_parameters(end, &scan->out, 1);

  strake_status status = STRAKE_OK;
  if (empty_totals_kernel)
    status = launch_empty_totals(call, job, &empty_totals, empty_totals_kernel);
  if (status == STRAKE_OK && plan->launch.blocks > 0)
    status = strake_cuda_launch(call, &plan->launch, kernel, parameters);
  strake_scratch_close(call, &scratch);
  return status;
}

static strake_status run(const strake_cuda_call *call, strake_segmented_job *job) {
  STRAKE_TRY(reach_views(call, job));
  strake_scan_plan plan;
  STRAKE_TRY(strake_plan_scan(&call->policy->gpu, job, &plan));
  const void *kernel;
  STRAKE_TRY(strake_cuda_prepare(&plan.launch, &kernel));
  strake_result_lease total;
  STRAKE_TRY(strake_result_open(call, "total", job->scan.total, &total));
  job->scan.total.data = total.address;
  return strake_result_close(call, &total, launch_scan(call, job, &plan, kernel));
}

static strake_status enter_and_run(strake_policy *policy, strake_segmented_job job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, run(&call, &job));
}

strake_status strake_cuda_scan(strake_policy *policy, const strake_scan_job *job) {
  return enter_and_run(policy, (strake_segmented_job){.scan = *job});
}

strake_status strake_cuda_segmented_scan(strake_policy *policy, const strake_segmented_job *job) {
  return enter_and_run(policy, *job);
}
