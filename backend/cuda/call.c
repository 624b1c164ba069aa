#include "backend/cuda/call.h"

#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"

static strake_status find_capture(strake_cuda_call *call) {
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUresult result = strake_driver.cuStreamIsCapturing(call->policy->stream, &capture);
  if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT)
    return STRAKE_INVALID(
        "policy: the default stream cannot be used during a capture; use strake_policy_on with the "
        "captured stream");
  call->is_captured = capture != CU_STREAM_CAPTURE_STATUS_NONE;
  return strake_driver_status(result, "cuStreamIsCapturing");
}

/* cudaDeviceReset keeps the context's handle, but not the streams and memory that went with it. */
static strake_status check_context(const strake_cuda_policy *policy) {
  unsigned long long id = 0;
  const CUresult result = strake_driver.cuCtxGetId(policy->context, &id);
  if (result == CUDA_SUCCESS ? id != policy->context_id : result == CUDA_ERROR_CONTEXT_IS_DESTROYED)
    return STRAKE_UNAVAILABLE("policy: its context was reset or destroyed; open a new policy");
  return strake_driver_status(result, "cuCtxGetId");
}

strake_status strake_cuda_enter_context(strake_policy *policy, strake_cuda_call *call) {
  STRAKE_TRY(strake_driver_check_alive());
  strake_cuda_policy *given = (strake_cuda_policy *)policy;
  *call = (strake_cuda_call){.policy = given->warmed ? given->warmed : given,
                             .is_warm_up = given->warmed != NULL};
  STRAKE_TRY(check_context(call->policy));
  CUcontext current;
  STRAKE_TRY(STRAKE_CU(cuCtxGetCurrent, &current));
  if (current == call->policy->context) return STRAKE_OK;
  STRAKE_TRY(STRAKE_CU(cuCtxPushCurrent, call->policy->context));
  call->pushed_context = true;
  return STRAKE_OK;
}

strake_status strake_cuda_enter(strake_policy *policy, strake_cuda_call *call) {
  STRAKE_TRY(strake_cuda_enter_context(policy, call));
  const strake_status status = find_capture(call);
  return status == STRAKE_OK ? STRAKE_OK : strake_cuda_leave(call, status);
}

strake_status strake_cuda_leave(const strake_cuda_call *call, strake_status status) {
  CUcontext popped;
  if (call->pushed_context) strake_driver.cuCtxPopCurrent(&popped);
  return status;
}

/* The compiler may hoist a load that it takes for read-only: one through a restrict pointer, by
 * __ldg or in assembly. A directive or a spliced line could hide any of those. */
static bool keeps_loads_in_order(const char *source) {
  static const char *const signs[] = {"restrict", "__", "asm", "#", "%:", "\\"};
  for (size_t i = 0; source && i < STRAKE_COUNT_OF(signs); i++)
    if (strstr(source, signs[i])) return false;
  return true;
}

/* Neither a kernel's address nor a context's id is ever used again, so an entry stays true. */
strake_status strake_cuda_function(const strake_cuda_call *call, const void *kernel,
                                   const char *source, strake_function *function) {
  enum { ENTRIES = 61 }; /* a prime, since addresses are aligned */
  static _Thread_local struct entry {
    const void *kernel;
    unsigned long long context_id;
    strake_function function;
  } entries[ENTRIES];
  struct entry *entry = &entries[(uintptr_t)kernel % ENTRIES];
  if (entry->kernel != kernel || entry->context_id != call->policy->context_id) {
    const CUstreamCaptureMode mode = strake_relax_capture();
    const strake_status status =
        STRAKE_CU(cuKernelGetFunction, &function->handle, (CUkernel)kernel);
    strake_restore_capture(mode);
    STRAKE_TRY(status);
    function->keeps_loads_in_order = keeps_loads_in_order(source);
    *entry = (struct entry){kernel, call->policy->context_id, *function};
  }
  *function = entry->function;
  return STRAKE_OK;
}

strake_status strake_cuda_check_may_wait(const strake_cuda_call *call, const char *what) {
  if (!call->is_captured) return STRAKE_OK;
  return STRAKE_INVALID("%s waits for the stream, which is being captured into a graph", what);
}

strake_status strake_cuda_wait(const strake_cuda_call *call) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuStreamSynchronize, call->policy->stream);
  strake_restore_capture(mode);
  return status;
}
