#include "backend/cuda/call.h"

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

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

/* 0 if CUDA has no mapping of the byte in this context. */
static strake_status device_address(const char *byte, CUdeviceptr *address) {
  const CUresult result = strake_driver.cuPointerGetAttribute(
      address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, (CUdeviceptr)byte);
  if (result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_INVALID_CONTEXT)
    return strake_driver_status(result, "cuPointerGetAttribute");
  *address = 0;
  return STRAKE_OK;
}

static bool is_on_another_gpu(const char *byte) {
  unsigned type = 0;
  return strake_driver.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                             (CUdeviceptr)byte) == CUDA_SUCCESS &&
         type == CU_MEMORYTYPE_DEVICE;
}

strake_status strake_cuda_reach(const strake_cuda_call *call, const char *name, void **first,
                                size_t bytes, bool *is_pageable) {
  CUdeviceptr start, last;
  STRAKE_TRY(device_address(*first, &start));
  if (is_pageable) *is_pageable = !start;
  if (!start) {
    if (call->policy->reaches_pageable && !is_on_another_gpu(*first)) return STRAKE_OK;
    return STRAKE_INVALID(
        "%s: the GPU cannot reach the memory at %p; use strake_alloc, or device, managed or pinned "
        "memory",
        name, *first);
  }
  STRAKE_TRY(device_address((char *)*first + bytes - 1, &last));
  if (last != start + bytes - 1)
    return STRAKE_INVALID("%s: the GPU cannot reach all %zu bytes from %p", name, bytes, *first);
  *first = (void *)start;
  return STRAKE_OK;
}

strake_status strake_cuda_reach_view(const strake_cuda_call *call, const char *name,
                                     strake_view *view, size_t n) {
  if (n == 0 || !view->data) return STRAKE_OK;
  if (view->kind == STRAKE_VIEW_POINTER) return strake_cuda_reach(call, name, &view->data, 1, NULL);
  if (!strake_view_in_memory(*view)) return STRAKE_OK;
  const size_t reach = (n - 1) * strake_magnitude(view->stride);
  const size_t below = view->stride < 0 ? reach : 0;
  void *lowest = (char *)view->data - below;
  STRAKE_TRY(strake_cuda_reach(call, name, &lowest, reach + strake_type_size(view->type), NULL));
  view->data = (char *)lowest + below;
  return STRAKE_OK;
}

strake_status strake_cuda_reach_inputs(const strake_cuda_call *call, strake_view *in, size_t count,
                                       size_t n) {
  char name[] = "in[0]";
  for (size_t k = 0; k < count; k++, name[3]++)
    STRAKE_TRY(strake_cuda_reach_view(call, name, &in[k], n));
  return STRAKE_OK;
}

strake_status strake_cuda_reach_outputs(const strake_cuda_call *call, strake_view *out,
                                        size_t count, size_t n) {
  char name[] = "out[0]";
  for (size_t k = 0; k < count; k++, name[4]++)
    STRAKE_TRY(strake_cuda_reach_view(call, name, &out[k], n));
  return STRAKE_OK;
}

void **strake_cuda_view_parameters(void **parameters, strake_view *views, size_t count) {
  /* Any other kind's parameter is the start of the view itself: its data, and perhaps its stride.
   */
  for (size_t k = 0; k < count; k++)
    *parameters++ = views[k].kind == STRAKE_VIEW_VALUE ? views[k].data : (void *)&views[k];
  return parameters;
}

strake_status strake_cuda_prepare(const strake_launch *launch, const void **kernel) {
  strake_tuning_log("cuda", &launch->call, launch->row, launch->route);
  return strake_jit_kernel(&launch->request, kernel);
}

/* The driver would otherwise leave this to the first launch. */
static strake_status load_into_context(const void *kernel) {
  CUfunction function;
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuKernelGetFunction, &function, (CUkernel)kernel);
  strake_restore_capture(mode);
  return status;
}

strake_status strake_cuda_launch(const strake_cuda_call *call, const strake_launch *launch,
                                 const void *kernel, void **parameters) {
  if (call->is_warm_up) return load_into_context(kernel);
  return STRAKE_CU(cuLaunchKernel, (CUfunction)kernel, launch->blocks, 1, 1, launch->threads, 1, 1,
                   launch->shared_bytes, call->policy->stream, parameters, NULL);
}
