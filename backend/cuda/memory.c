/* The slots for the caller's own memory. */
#include "backend/cuda/pool.h"
#include "backend/cuda/slots.h"
#include "backend/cuda/temporaries.h"
#include "backend/cuda/tile_state.h"
#include "policy/error.h"
#include "policy/ledger.h"

strake_status strake_cuda_sync(strake_policy *policy) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  strake_status status = strake_cuda_check_may_wait(&call, "strake_sync");
  if (status == STRAKE_OK) status = strake_cuda_wait(&call);
  return strake_cuda_leave(&call, status);
}

static strake_status allocate_once(size_t bytes, void **memory) {
  CUdeviceptr address = 0;
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuMemAlloc, &address, bytes);
  strake_restore_capture(mode);
  *memory = status == STRAKE_OK ? (void *)address : NULL;
  return status;
}

strake_status strake_cuda_alloc(strake_policy *policy, size_t bytes, void **memory) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  strake_status status = allocate_once(bytes, memory);
  if (status == STRAKE_ERROR_MEMORY && (status = strake_cuda_reclaim(&call)) == STRAKE_OK)
    status = allocate_once(bytes, memory);
  return strake_cuda_leave(&call, status);
}

static strake_status free_memory(const strake_cuda_call *call, void *memory) {
  STRAKE_TRY(strake_cuda_check_may_wait(call, "strake_free"));
  STRAKE_TRY(strake_cuda_wait(call));
  const CUstreamCaptureMode mode = strake_relax_capture();
  const CUresult result = strake_driver.cuMemFree((CUdeviceptr)memory);
  strake_restore_capture(mode);
  if (result == CUDA_ERROR_INVALID_VALUE)
    return STRAKE_INVALID("memory: %p is not from strake_alloc on a cuda policy", memory);
  return strake_driver_status(result, "cuMemFree");
}

strake_status strake_cuda_free(strake_policy *policy, void *memory) {
  strake_cuda_call call;
  strake_status status = strake_cuda_enter(policy, &call);
  if (status == STRAKE_OK) status = strake_cuda_leave(&call, free_memory(&call, memory));
  /* The memory is about to go with the process. */
  return strake_driver_is_exiting() ? STRAKE_OK : status;
}

/* An allocation node would bar the caller's graph from being cloned or instantiated twice. */
static strake_status check_not_captured(const strake_cuda_call *call, const char *what) {
  if (!call->is_captured) return STRAKE_OK;
  return STRAKE_INVALID("%s cannot be captured into a graph", what);
}

static strake_status alloc_async(const strake_cuda_call *call, size_t bytes, void **memory) {
  STRAKE_TRY(check_not_captured(call, "strake_alloc_async"));
  CUdeviceptr address;
  STRAKE_TRY(strake_cuda_allocate(call, bytes, &address));
  const strake_allocation made = {(void *)address, bytes, call->policy->allocator, false};
  const strake_status status = strake_ledger_add(&made);
  if (status == STRAKE_OK)
    *memory = made.memory;
  else
    strake_pool_release(call, &made.allocator, address, bytes);
  return status;
}

strake_status strake_cuda_alloc_async(strake_policy *policy, size_t bytes, void **memory) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, alloc_async(&call, bytes, memory));
}

static strake_status free_async(const strake_cuda_call *call, void *memory) {
  STRAKE_TRY(check_not_captured(call, "strake_free_async"));
  strake_allocation made;
  STRAKE_TRY(strake_ledger_take(memory, false, &call->policy->allocator, &made));
  return strake_pool_release(call, &made.allocator, (CUdeviceptr)memory, made.bytes);
}

strake_status strake_cuda_free_async(strake_policy *policy, void *memory) {
  strake_cuda_call call;
  strake_status status = strake_cuda_enter(policy, &call);
  if (status == STRAKE_OK) status = strake_cuda_leave(&call, free_async(&call, memory));
  return strake_driver_is_exiting() ? STRAKE_OK : status;
}

strake_status strake_cuda_trim(strake_policy *policy) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  strake_status status = strake_cuda_check_may_wait(&call, "strake_policy_trim");
  if (status == STRAKE_OK) {
    strake_tile_state_release(&call);
    status = strake_cuda_reclaim(&call);
  }
  return strake_cuda_leave(&call, status);
}

static strake_status copy(const strake_cuda_call *call, void *to, const void *from, size_t bytes) {
  if (call->is_warm_up) return STRAKE_OK;
  STRAKE_TRY(strake_cuda_check_may_wait(call, "strake_copy"));
  /* The driver may read pageable memory at once, before earlier work has written it. */
  STRAKE_TRY(strake_cuda_wait(call));
  const CUstreamCaptureMode mode = strake_relax_capture();
  const CUresult result =
      strake_driver.cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, call->policy->stream);
  strake_restore_capture(mode);
  if (result == CUDA_ERROR_INVALID_VALUE)
    return STRAKE_INVALID("bytes: %zu runs past the end of the memory at to or from", bytes);
  STRAKE_TRY(strake_driver_status(result, "cuMemcpyAsync"));
  return strake_cuda_wait(call);
}

strake_status strake_cuda_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, copy(&call, to, from, bytes));
}
