#include "backend/cuda/pool.h"

#include "backend/cuda/addresses.h"
#include "policy/allocator.h"

/* Never destroyed, since their memory may outlive every policy. A trimmed pool holds nothing. */
static _Atomic(CUmemoryPool) pools[STRAKE_MAX_DEVICES];

/* The default pool would do, but its settings and its trims are the application's business. */
static strake_status find_pool(uint32_t device, CUmemoryPool *pool) {
  *pool = atomic_load(&pools[device]);
  if (*pool) return STRAKE_OK;
  const CUmemPoolProps properties = {
      .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
      .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = (int)device}};
  CUmemoryPool created;
  STRAKE_TRY(STRAKE_CU(cuMemPoolCreate, &created, &properties));
  const strake_status status = STRAKE_CU(
      cuMemPoolSetAttribute, created, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){UINT64_MAX});
  if (status == STRAKE_OK && atomic_compare_exchange_strong(&pools[device], pool, created))
    *pool = created;
  else
    strake_driver.cuMemPoolDestroy(created);
  return status;
}

static strake_status from_pool(strake_cuda_policy *policy, size_t bytes, CUdeviceptr *memory) {
  if (!policy->has_memory_pools) return STRAKE_CU(cuMemAlloc, memory, bytes);
  CUmemoryPool pool;
  STRAKE_TRY(find_pool(policy->gpu.device, &pool));
  pthread_mutex_lock(&policy->lock);
  policy->has_used_pool = true;
  pthread_mutex_unlock(&policy->lock);
  return STRAKE_CU(cuMemAllocFromPoolAsync, memory, bytes, pool, policy->stream);
}

static strake_status from_allocator(const strake_cuda_call *call, size_t bytes,
                                    CUdeviceptr *memory) {
  const strake_cuda_policy *policy = call->policy;
  void *given;
  STRAKE_TRY(strake_allocator_allocate(&policy->allocator, bytes, policy->stream, &given));
  void *on_gpu = given;
  bool is_pageable = false;
  strake_status status = strake_cuda_translate(call, "allocator", &on_gpu, bytes, &is_pageable);
  if (status == STRAKE_OK && (is_pageable || on_gpu != given))
    status = STRAKE_INVALID("allocator: %p is not device, managed or pinned memory", given);
  if (status == STRAKE_OK)
    *memory = (CUdeviceptr)given;
  else
    strake_allocator_release(&policy->allocator, given, bytes, policy->stream);
  return status;
}

strake_status strake_pool_allocate(const strake_cuda_call *call, size_t bytes,
                                   CUdeviceptr *memory) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = call->policy->allocator.allocate
                                   ? from_allocator(call, bytes, memory)
                                   : from_pool(call->policy, bytes, memory);
  strake_restore_capture(mode);
  return status;
}

strake_status strake_pool_release(const strake_cuda_call *call, const strake_allocator *allocator,
                                  CUdeviceptr memory, size_t bytes) {
  CUstream stream = call->policy->stream;
  CUresult result = CUDA_SUCCESS;
  const CUstreamCaptureMode mode = strake_relax_capture();
  if (allocator->release) {
    strake_allocator_release(allocator, (void *)memory, bytes, stream);
  } else if (call->policy->has_memory_pools && !call->is_captured) {
    result = strake_driver.cuMemFreeAsync(memory, stream);
  } else {
    /* Only a close gets here in a capture, and it has waited. */
    if (!call->is_captured) strake_driver.cuStreamSynchronize(stream);
    result = strake_driver.cuMemFree(memory);
  }
  strake_restore_capture(mode);
  return strake_driver_status(result, "cuMemFreeAsync");
}

strake_status strake_pool_trim(const strake_cuda_call *call) {
  CUmemoryPool pool = atomic_load(&pools[call->policy->gpu.device]);
  if (!pool) return STRAKE_OK;
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuMemPoolTrimTo, pool, 0);
  strake_restore_capture(mode);
  return status;
}

strake_status strake_block_begin_use(const strake_cuda_call *call, strake_block *block) {
  CUstream stream = call->policy->stream;
  if (block->last_use) return STRAKE_CU(cuStreamWaitEvent, stream, block->last_use, 0);
  if (stream != CU_STREAM_PER_THREAD) return STRAKE_OK;
  CUevent event;
  STRAKE_TRY(STRAKE_CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
  block->last_use = event;
  return STRAKE_OK;
}

void strake_block_end_use(const strake_cuda_call *call, const strake_block *block) {
  if (block->last_use &&
      strake_driver.cuEventRecord(block->last_use, call->policy->stream) != CUDA_SUCCESS)
    strake_cuda_wait(call);
}

void strake_block_release(const strake_cuda_call *call, strake_block *block) {
  if (block->last_use) {
    if (!call->is_captured)
      strake_driver.cuStreamWaitEvent(call->policy->stream, block->last_use, 0);
    strake_driver.cuEventDestroy(block->last_use);
  }
  if (block->memory)
    strake_pool_release(call, &call->policy->allocator, block->memory, block->bytes);
  *block = (strake_block){0};
}
