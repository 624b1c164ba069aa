#include "backend/cuda/addresses.h"

#include "backend/cuda/graph_memory.h"
#include "backend/cuda/slots.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

enum { PAGE_BYTES = 4096 };

/* 0 if CUDA has no mapping of the byte in this context. */
static strake_status device_address(const char *byte, CUdeviceptr *address) {
  const CUresult result = strake_driver.cuPointerGetAttribute(
      address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, (CUdeviceptr)byte);
  if (result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_INVALID_CONTEXT)
    return strake_driver_status(result, "cuPointerGetAttribute");
  *address = 0;
  return STRAKE_OK;
}

/* 0 for memory that CUDA does not know. The singular call would fail there, which compute-sanitizer
 * reports as the program's error. */
static unsigned attribute_of(const void *byte, CUpointer_attribute attribute) {
  unsigned value = 0;
  void *answer = &value;
  return strake_driver.cuPointerGetAttributes(1, &attribute, &answer, (CUdeviceptr)byte) ? 0
                                                                                         : value;
}

static bool is_on_a_gpu(const void *byte) {
  return attribute_of(byte, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_DEVICE;
}

/* The usual case, in one call of the driver: the bytes lie in one allocation. They must lie in one
 * mapping too, since a reserved range of addresses may be only partly mapped. */
static bool is_in_one_mapping(CUdeviceptr first, size_t bytes) {
  CUpointer_attribute asked[] = {
      CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
      CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR,
      CU_POINTER_ATTRIBUTE_MAPPING_SIZE};
  CUdeviceptr start = 0, range = 0, mapping = 0;
  size_t range_bytes = 0, mapping_bytes = 0;
  void *answers[] = {&start, &range, &range_bytes, &mapping, &mapping_bytes};
  if (strake_driver.cuPointerGetAttributes(STRAKE_COUNT_OF(asked), asked, answers, first) !=
      CUDA_SUCCESS)
    return false;
  return start == first && start + bytes <= range + range_bytes &&
         start + bytes <= mapping + mapping_bytes;
}

strake_status strake_cuda_translate(const strake_cuda_call *call, const char *name, void **first,
                                    size_t bytes, bool *is_pageable) {
  CUdeviceptr start, last;
  if (is_in_one_mapping((CUdeviceptr)*first, bytes)) return STRAKE_OK;
  STRAKE_TRY(device_address(*first, &start));
  if (!start) {
    bool is_graphs = false;
    if (call->is_captured)
      STRAKE_TRY(strake_graph_allocates(call, (CUdeviceptr)*first, bytes, &is_graphs));
    if (is_graphs) return STRAKE_OK;
    *is_pageable = true;
    if (call->policy->reaches_pageable && !is_on_a_gpu(*first)) return STRAKE_OK;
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

static strake_status translate_view(const strake_cuda_call *call, const char *name,
                                    strake_view *view, size_t n, bool *is_pageable) {
  if (view->kind == STRAKE_VIEW_POINTER)
    return strake_cuda_translate(call, name, &view->data, 1, is_pageable);
  if (!strake_view_in_memory(*view)) return STRAKE_OK;
  const size_t span = (n - 1) * strake_magnitude(view->stride);
  const size_t below = view->stride < 0 ? span : 0;
  void *lowest = (char *)view->data - below;
  STRAKE_TRY(
      strake_cuda_translate(call, name, &lowest, span + strake_type_size(view->type), is_pageable));
  view->data = (char *)lowest + below;
  return STRAKE_OK;
}

strake_status strake_cuda_translate_operands(const strake_cuda_call *call,
                                             const strake_cuda_operands *operands,
                                             bool *has_pageable) {
  for (size_t i = 0; i < operands->count; i++)
    STRAKE_TRY(translate_view(call, operands->list[i].name, operands->list[i].view,
                              operands->list[i].n, has_pageable));
  return STRAKE_OK;
}

/* Pages found to be the host's are remembered, so that a warm call does not ask the driver. */
static atomic_uintptr_t *page_memo(const void *address) {
  static atomic_uintptr_t pages[256];
  return &pages[(uintptr_t)address / PAGE_BYTES % STRAKE_COUNT_OF(pages)];
}

static bool is_known_on_host(const void *address) {
  return atomic_load_explicit(page_memo(address), memory_order_relaxed) ==
         (uintptr_t)address / PAGE_BYTES;
}

static strake_status check_on_host(const char *name, const void *address) {
  if (is_known_on_host(address)) return STRAKE_OK;
  if (is_on_a_gpu(address) && !attribute_of(address, CU_POINTER_ATTRIBUTE_IS_MANAGED))
    return STRAKE_INVALID("%s: %p is device memory, but the host's is wanted here", name, address);
  atomic_store_explicit(page_memo(address), (uintptr_t)address / PAGE_BYTES, memory_order_relaxed);
  return STRAKE_OK;
}

strake_status strake_cuda_check_result(const strake_cuda_call *call, const char *name,
                                       const void *address) {
  if (!call->is_captured) return check_on_host(name, address);
  return STRAKE_INVALID("%s: a host result cannot be captured into a graph; use strake_array",
                        name);
}

strake_status strake_cuda_check_host(strake_policy *policy, const char *name, strake_view view) {
  const bool is_result = view.kind == STRAKE_VIEW_RESULT;
  if (!is_result && is_known_on_host(view.data)) return STRAKE_OK;
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  return strake_cuda_leave(&call, is_result ? strake_cuda_check_result(&call, name, view.data)
                                            : check_on_host(name, view.data));
}
