#include "backend/cuda/call.h"
#include "policy/error.h"

static strake_status describe(strake_policy *policy, strake_hardware *hardware) {
  const strake_gpu *gpu = &((strake_cuda_policy *)policy)->gpu;
  STRAKE_TRY(strake_driver_check_alive());
  hardware->target = gpu->sm;
  hardware->tuning = gpu->tuning;
  return STRAKE_CU(cuDeviceGetName, hardware->name, sizeof hardware->name, (CUdevice)gpu->device);
}

static strake_status retune(strake_policy *policy, strake_tuning *tuning) {
  strake_gpu *gpu = &((strake_cuda_policy *)policy)->gpu;
  strake_tuning_release(gpu->tuning);
  gpu->tuning = strake_tuning_retain(tuning);
  gpu->word = 0;
  gpu->overrides_fill = false;
  return STRAKE_OK;
}

/* Keeps the GPU busy while the host queues what follows, so that only the GPU's time is counted. */
static strake_status hold_stream(strake_policy *policy) {
  return strake_transform(
      policy,
      &(strake_transform_args){
          .n = 1,
          .source =
              "void hold(uint64_t i) { for (long from = clock64(); clock64() - from < 60000;) {} }",
          .fn = "hold",
          .in = {strake_index()}});
}

static strake_status time_between(const strake_cuda_call *call, strake_timed_work work,
                                  const CUevent events[2], double *seconds) {
  strake_policy *policy = &call->policy->base;
  STRAKE_TRY(hold_stream(policy));
  STRAKE_TRY(STRAKE_CU(cuEventRecord, events[0], call->policy->stream));
  STRAKE_TRY(work.run(policy, work.context));
  STRAKE_TRY(STRAKE_CU(cuEventRecord, events[1], call->policy->stream));
  STRAKE_TRY(strake_cuda_wait(call));
  float milliseconds;
  STRAKE_TRY(STRAKE_CU(cuEventElapsedTime, &milliseconds, events[0], events[1]));
  *seconds = milliseconds * 1e-3;
  return STRAKE_OK;
}

static strake_status time_work(strake_policy *policy, strake_timed_work work, double *seconds) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  CUevent events[2] = {NULL, NULL};
  strake_status status = STRAKE_CU(cuEventCreate, &events[0], CU_EVENT_DEFAULT);
  if (status == STRAKE_OK) status = STRAKE_CU(cuEventCreate, &events[1], CU_EVENT_DEFAULT);
  if (status == STRAKE_OK) status = time_between(&call, work, events, seconds);
  for (size_t i = 0; i < 2 && events[i]; i++) strake_driver.cuEventDestroy(events[i]);
  return strake_cuda_leave(&call, status);
}

const strake_tunable strake_cuda_tunable = {&strake_cuda_backend, describe, retune, time_work};
