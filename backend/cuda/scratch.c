#include "backend/cuda/call.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

enum { COUNTER_BYTES = 128, GROWTH_STEP = 256 << 10 };

static strake_status allocate(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = call->policy->has_memory_pools
                                   ? STRAKE_CU(cuMemAllocAsync, memory, bytes, call->policy->stream)
                                   : STRAKE_CU(cuMemAlloc, memory, bytes);
  strake_restore_capture(mode);
  return status;
}

static void release(const strake_cuda_call *call, CUdeviceptr memory) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  if (call->policy->has_memory_pools && !call->is_captured) {
    strake_driver.cuMemFreeAsync(memory, call->policy->stream);
  } else {
    if (!call->is_captured) strake_driver.cuStreamSynchronize(call->policy->stream);
    strake_driver.cuMemFree(memory);
  }
  strake_restore_capture(mode);
}

static strake_status clear(const strake_cuda_call *call, CUdeviceptr memory, size_t bytes) {
  return STRAKE_CU(cuMemsetD32Async, memory, 0, bytes / 4, call->policy->stream);
}

static strake_status allocate_cleared(const strake_cuda_call *call, size_t bytes,
                                      CUdeviceptr *memory) {
  STRAKE_TRY(allocate(call, bytes, memory));
  const strake_status status = clear(call, *memory, bytes);
  if (status != STRAKE_OK) release(call, *memory);
  return status;
}

/* A graph replays always with the same epoch, so it gets a node that clears its memory. */
static strake_status open_captured(const strake_cuda_call *call, size_t bytes,
                                   CUdeviceptr *memory) {
  STRAKE_TRY(strake_graph_memory(call, bytes, memory));
  return clear(call, *memory, bytes);
}

strake_status strake_scratch_follow_last_use(const strake_cuda_call *call) {
  const strake_cuda_policy *policy = call->policy;
  if (!policy->scratch.last_use) return STRAKE_OK;
  return STRAKE_CU(cuStreamWaitEvent, policy->stream, policy->scratch.last_use, 0);
}

static strake_status take_turn(const strake_cuda_call *call, strake_scratch_set *set) {
  if (call->policy->stream != CU_STREAM_PER_THREAD || set->last_use)
    return strake_scratch_follow_last_use(call);
  CUevent event;
  STRAKE_TRY(STRAKE_CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
  set->last_use = event;
  return STRAKE_OK;
}

static void end_turn(const strake_cuda_call *call) {
  strake_cuda_policy *policy = call->policy;
  if (policy->scratch.last_use &&
      strake_driver.cuEventRecord(policy->scratch.last_use, policy->stream) != CUDA_SUCCESS)
    strake_cuda_wait(call);
  pthread_mutex_unlock(&policy->lock);
}

static strake_status advance_shared(const strake_cuda_call *call, size_t bytes,
                                    strake_scratch_set *set) {
  STRAKE_TRY(take_turn(call, set));
  if (bytes > set->bytes) {
    const size_t grown = strake_round_up(bytes + bytes / 8, GROWTH_STEP);
    CUdeviceptr memory;
    STRAKE_TRY(allocate_cleared(call, grown, &memory));
    if (set->memory) release(call, set->memory);
    set->memory = memory;
    set->bytes = grown;
    set->epoch = 0;
  } else if (set->epoch == call->policy->epochs) {
    STRAKE_TRY(clear(call, set->memory, set->bytes));
    set->epoch = 0;
  }
  set->epoch++;
  return STRAKE_OK;
}

strake_status strake_scratch_open(const strake_cuda_call *call, size_t slot_bytes,
                                  strake_scratch_lease *lease) {
  *lease = (strake_scratch_lease){.parameter.epoch = 1};
  if (slot_bytes == 0 || (call->is_captured && call->is_warm_up)) return STRAKE_OK;
  strake_cuda_policy *policy = call->policy;
  const size_t bytes = COUNTER_BYTES + slot_bytes;
  CUdeviceptr memory;
  if (call->is_captured) {
    STRAKE_TRY(open_captured(call, bytes, &memory));
  } else {
    pthread_mutex_lock(&policy->lock);
    const strake_status status = advance_shared(call, bytes, &policy->scratch);
    if (status != STRAKE_OK) {
      pthread_mutex_unlock(&policy->lock);
      return status;
    }
    memory = policy->scratch.memory;
    lease->parameter.epoch = policy->scratch.epoch;
    lease->holds_lock = true;
  }
  lease->parameter.next_tile = memory;
  lease->parameter.slots = memory + COUNTER_BYTES;
  return STRAKE_OK;
}

/* It can be as large as the data, so the old one goes first and there is little to spare. */
static strake_status grow_workspace(const strake_cuda_call *call, size_t bytes,
                                    strake_scratch_set *set) {
  STRAKE_TRY(take_turn(call, set));
  if (bytes <= set->workspace_bytes) return STRAKE_OK;
  if (set->workspace_bytes) release(call, set->workspace);
  set->workspace_bytes = 0;
  const size_t grown = strake_round_up(bytes + strake_min(bytes / 8, 64 << 20), GROWTH_STEP);
  STRAKE_TRY(allocate(call, grown, &set->workspace));
  set->workspace_bytes = grown;
  return STRAKE_OK;
}

strake_status strake_scratch_open_workspace(const strake_cuda_call *call, size_t bytes,
                                            CUdeviceptr *memory, strake_scratch_lease *lease) {
  *lease = (strake_scratch_lease){.holds_lock = !call->is_captured};
  if (call->is_captured) return strake_graph_memory(call, bytes, memory);
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  const strake_status status = grow_workspace(call, bytes, &policy->scratch);
  *memory = policy->scratch.workspace;
  if (status != STRAKE_OK) pthread_mutex_unlock(&policy->lock);
  return status;
}

void strake_scratch_close(const strake_cuda_call *call, const strake_scratch_lease *lease) {
  if (lease->holds_lock) end_turn(call);
}

void strake_scratch_free_all(const strake_cuda_call *call, strake_scratch_set *set) {
  if (call && set->memory) release(call, set->memory);
  if (call && set->workspace_bytes) release(call, set->workspace);
  if (call && set->last_use) strake_driver.cuEventDestroy(set->last_use);
  strake_graph_memory_free_all(call, set->captured);
}
