#include "backend/cuda/run.h"

#include <string.h>

#include "backend/cuda/addresses.h"
#include "backend/cuda/results.h"
#include "backend/cuda/temporaries.h"
#include "backend/cuda/tile_state.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

typedef struct runner {
  strake_cuda_call call;
  const strake_planner *planner;
  void *job;
  size_t job_size;
  bool lacks_kernel; /* and so nothing was queued */
  bool memset_was_refused;
  strake_function functions[STRAKE_MAX_LAUNCHES];
  strake_cuda_plan plan;
} runner;

static strake_status make_plan(runner *run, size_t part) {
  strake_cuda_plan *plan = &run->plan;
  plan->part = part;
  plan->parts = 1;
  plan->route = "kernel";
  plan->repeat.rounds = 0;
  plan->count = plan->array_count = plan->workspace_bytes = plan->tile_state_bytes = 0;
  return run->planner->plan(run->job, plan);
}

static strake_status load_kernels(runner *run) {
  const strake_cuda_plan *plan = &run->plan;
  const strake_kernel_request *requests[STRAKE_MAX_LAUNCHES];
  for (size_t i = 0; i < plan->count; i++)
    requests[i] = plan->launches[i].request.key.text ? &plan->launches[i].request : NULL;
  const void *kernels[STRAKE_MAX_LAUNCHES];
  const strake_status status =
      strake_jit_kernels(requests, plan->count, !run->call.policy->never_compiles, kernels);
  run->lacks_kernel = status == STRAKE_ERROR_UNAVAILABLE;
  STRAKE_TRY(status);
  for (size_t i = 0; i < plan->count; i++)
    if (requests[i])
      STRAKE_TRY(strake_cuda_function(&run->call, kernels[i],
                                      requests[i]->binding.strings[STRAKE_ROLE_SOURCE],
                                      &run->functions[i]));
  return STRAKE_OK;
}

static CUresult queue_memset(const strake_memset *set, CUstream stream) {
  const strake_driver_table *driver = &strake_driver;
  const CUdeviceptr to = (CUdeviceptr)*set->first;
  const size_t count = set->count, pitch = set->pitch, rows = set->rows;
  const uint32_t value = set->value;
  if (!rows)
    return set->width == 1   ? driver->cuMemsetD8Async(to, (uint8_t)value, count, stream)
           : set->width == 2 ? driver->cuMemsetD16Async(to, (uint16_t)value, count, stream)
                             : driver->cuMemsetD32Async(to, value, count, stream);
  if (set->width == 4) return driver->cuMemsetD2D32Async(to, pitch, value, count, rows, stream);
  return set->width == 1
             ? driver->cuMemsetD2D8Async(to, pitch, (uint8_t)value, count, rows, stream)
             : driver->cuMemsetD2D16Async(to, pitch, (uint16_t)value, count, rows, stream);
}

static strake_status queue_early(strake_launch *launch, CUfunction function, CUstream stream) {
  CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                             .value.programmaticStreamSerializationAllowed = 1};
  const CUlaunchConfig config = {
      launch->blocks, 1, 1, launch->threads, 1, 1, launch->shared_bytes, stream, &early, 1};
  return STRAKE_CU(cuLaunchKernelEx, &config, function, launch->parameters, NULL);
}

static bool starts_early(const runner *run, size_t i) {
  const strake_launch *launch = &run->plan.launches[i];
  /* The caller's graph would get an edge of a kind that it may not expect. */
  if (launch->may_lead_early)
    return !run->call.is_captured && run->functions[i].keeps_loads_in_order;
  /* A graph can hold an early start only from CUDA 12.3. */
  return launch->starts_early && (!run->call.is_captured || strake_driver.version >= 12030);
}

static strake_status queue(runner *run, size_t i) {
  strake_launch *launch = &run->plan.launches[i];
  CUstream stream = run->call.policy->stream;
  if (launch->request.key.text && starts_early(run, i))
    return queue_early(launch, run->functions[i].handle, stream);
  if (launch->request.key.text)
    return STRAKE_CU(cuLaunchKernel, run->functions[i].handle, launch->blocks, 1, 1,
                     launch->threads, 1, 1, launch->shared_bytes, stream, launch->parameters, NULL);
  const CUresult result = queue_memset(&launch->memset, stream);
  /* The driver states no limits on a memset's shape, but has some. */
  run->memset_was_refused = result == CUDA_ERROR_INVALID_VALUE && run->plan.count == 1;
  return run->memset_was_refused ? STRAKE_OK : strake_driver_status(result, "cuMemset");
}

static strake_status queue_later_rounds(runner *run) {
  const strake_cuda_plan *plan = &run->plan;
  for (uint32_t round = 1; round < plan->repeat.rounds; round++) {
    *plan->repeat.round = round;
    for (size_t i = plan->repeat.first; i < plan->count; i++) STRAKE_TRY(queue(run, i));
  }
  return STRAKE_OK;
}

static strake_status queue_with_tile_state(runner *run) {
  const strake_cuda_plan *plan = &run->plan;
  uint32_t users = 0;
  for (size_t i = 0; i < plan->count; i++) users += plan->launches[i].tile_state != NULL;
  strake_tile_state_lease lease;
  STRAKE_TRY(strake_tile_state_open(&run->call, plan->tile_state_bytes, users, &lease));
  strake_status status = STRAKE_OK;
  for (size_t i = 0; i < plan->count && status == STRAKE_OK && !run->call.is_warm_up; i++) {
    if (plan->launches[i].tile_state) {
      *plan->launches[i].tile_state = lease.state;
      lease.state.epoch++;
    }
    status = queue(run, i);
  }
  if (status == STRAKE_OK && !run->call.is_warm_up) status = queue_later_rounds(run);
  strake_tile_state_close(&run->call, &lease);
  return status;
}

static strake_status carry_out(runner *run) {
  const strake_cuda_plan *plan = &run->plan;
  STRAKE_TRY(load_kernels(run));
  if (run->call.is_warm_up && run->call.is_captured) return STRAKE_OK;
  if (!plan->workspace_bytes) return queue_with_tile_state(run);
  CUdeviceptr workspace;
  STRAKE_TRY(strake_temporary_borrow(&run->call, plan->workspace_bytes, &workspace));
  for (size_t i = 0; i < plan->array_count; i++)
    memcpy(plan->arrays[i].pointer, &(CUdeviceptr){workspace + plan->arrays[i].offset},
           sizeof workspace);
  const strake_status status = queue_with_tile_state(run);
  strake_temporary_give_back(&run->call, workspace);
  return status;
}

static strake_status run_parts(runner *run) {
  strake_cuda_plan *plan = &run->plan;
  run->memset_was_refused = false;
  STRAKE_TRY(make_plan(run, 0));
  strake_tuning_log("cuda", &plan->key, plan->row, plan->route);
  const size_t parts = plan->parts;
  if (parts == 1) return carry_out(run);
  /* So that a failure to compile writes nothing. */
  STRAKE_TRY(make_plan(run, parts - 1));
  STRAKE_TRY(load_kernels(run));
  for (size_t part = 0; part < parts; part++) {
    STRAKE_TRY(make_plan(run, part));
    STRAKE_TRY(carry_out(run));
  }
  return STRAKE_OK;
}

/* Bundles are made with the shipped rows, so a call that lacks a kernel is planned again as theirs
 * were. A planner may change its job. */
static __attribute__((noinline)) strake_status run_without_compiler(runner *run) {
  char job[STRAKE_MAX_JOB_BYTES];
  memcpy(job, run->job, run->job_size);
  run->lacks_kernel = false;
  strake_status status = run_parts(run);
  if (!run->lacks_kernel) return status;
  const strake_gpu *own = run->plan.gpu;
  strake_gpu shipped = *own;
  shipped.tuning = run->call.policy->shipped_tuning;
  shipped.shared_bytes = (uint32_t)strake_min(own->shared_bytes, strake_sm_shared_bytes(own->sm));
  memcpy(run->job, job, run->job_size);
  run->plan.gpu = &shipped;
  status = run_parts(run);
  run->plan.gpu = own;
  return status;
}

static strake_status run_planned(runner *run) {
  return run->call.policy->never_compiles ? run_without_compiler(run) : run_parts(run);
}

static strake_status run_job(runner *run) {
  strake_cuda_operands operands;
  operands.count = 0;
  run->planner->list_operands(run->job, &operands);
  bool has_pageable = false;
  STRAKE_TRY(strake_cuda_translate_operands(&run->call, &operands, &has_pageable));
  run->plan.avoids_memset = has_pageable;

  strake_results results;
  strake_status status = strake_results_open(&run->call, &operands, &results);
  if (status == STRAKE_OK) status = run_planned(run);
  if (status == STRAKE_OK && run->memset_was_refused) {
    run->plan.avoids_memset = true;
    status = run_planned(run);
  }
  return strake_results_close(&run->call, &results, status);
}

static strake_status only_plan(runner *run, strake_cuda_policy *policy) {
  run->plan.avoids_memset = false;
  size_t part = 0;
  do {
    STRAKE_TRY(make_plan(run, part));
    STRAKE_TRY(policy->inspect(policy, &run->plan));
  } while (++part < run->plan.parts);
  return STRAKE_OK;
}

strake_status strake_cuda_run(strake_policy *policy, const strake_planner *planner, void *job,
                              size_t job_size) {
  strake_cuda_policy *given = (strake_cuda_policy *)policy;
  runner run;
  run.planner = planner;
  run.job = job;
  run.job_size = job_size;
  run.plan.gpu = given->warmed ? &given->warmed->gpu : &given->gpu;
  if (given->inspect) return only_plan(&run, given);
  STRAKE_TRY(strake_cuda_enter(policy, &run.call));
  return strake_cuda_leave(&run.call, run_job(&run));
}
