#include <stdlib.h>

#include "backend/cuda/call.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

enum { COUNTER_BYTES = 128, GROWTH_STEP = 256 << 10 };

typedef struct strake_captured_scratch {
  struct strake_captured_scratch *next;
  CUdeviceptr memory;
} captured_scratch;

/* An allocation node would bar the caller's graph from being cloned or instantiated twice. */
static strake_status allocate(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = call->policy->has_memory_pools && !call->is_captured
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

/* A graph may replay on any stream, beside plain calls, and always with the same epoch. So it gets
 * memory of its own, and its own node to clear it. */
static strake_status open_captured(const strake_cuda_call *call, size_t bytes,
                                   CUdeviceptr *memory) {
  captured_scratch *record = malloc(sizeof *record);
  if (!record) return STRAKE_OUT_OF_MEMORY();
  const strake_status status = allocate_cleared(call, bytes, memory);
  if (status != STRAKE_OK) {
    free(record);
    return status;
  }
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  *record = (captured_scratch){policy->scratch.captured, *memory};
  policy->scratch.captured = record;
  pthread_mutex_unlock(&policy->lock);
  return STRAKE_OK;
}

static strake_status advance_shared(const strake_cuda_call *call, size_t bytes,
                                    strake_scratch_set *set) {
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
  if (slot_bytes == 0) return STRAKE_OK;
  strake_cuda_policy *policy = call->policy;
  const size_t bytes = COUNTER_BYTES + slot_bytes;
  CUdeviceptr memory;
  if (call->is_captured) {
    STRAKE_TRY(open_captured(call, bytes, &memory));
  } else if (policy->stream == CU_STREAM_PER_THREAD) {
    /* That handle is another stream in each thread, so its launches may overlap. */
    STRAKE_TRY(allocate_cleared(call, bytes, &memory));
    lease->is_transient = true;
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

void strake_scratch_close(const strake_cuda_call *call, const strake_scratch_lease *lease) {
  if (lease->holds_lock) pthread_mutex_unlock(&call->policy->lock);
  if (lease->is_transient) release(call, lease->parameter.next_tile);
}

void strake_scratch_free_all(const strake_cuda_call *call, strake_scratch_set *set) {
  if (call && set->memory) release(call, set->memory);
  for (captured_scratch *each = set->captured, *next; each; each = next) {
    next = each->next;
    if (call) strake_driver.cuMemFree(each->memory);
    free(each);
  }
}
