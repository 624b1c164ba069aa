/* Device memory, which is the host's, and events. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "calls.h"

enum { MAX_ALLOCATIONS = 512 };

typedef struct allocation {
  char *first;
  size_t size;
  void *block;
  bool is_on_device;
} allocation;

static allocation allocations[MAX_ALLOCATIONS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long objects;
static atomic_size_t live_bytes, pooled_bytes;

long stand_in_driver_objects(void) { return objects; }

size_t stand_in_device_bytes(void) { return live_bytes + pooled_bytes; }

static CUresult allocate(CUdeviceptr *address, size_t size, bool is_on_device) {
  DEMAND(size, "an allocation may not be empty");
  if (is_on_device && stand_in.device_bytes &&
      stand_in_device_bytes() + size > stand_in.device_bytes)
    return CUDA_ERROR_OUT_OF_MEMORY;
  char *block = __libc_calloc(size + 256, 1);
  if (!block) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = ((CUdeviceptr)block + 255) / 256 * 256;
  pthread_mutex_lock(&lock);
  size_t i = 0;
  while (i < MAX_ALLOCATIONS && allocations[i].first) i++;
  DEMAND(i < MAX_ALLOCATIONS, "too many allocations");
  allocations[i] = (allocation){(char *)*address, size, block, is_on_device};
  pthread_mutex_unlock(&lock);
  objects++;
  if (is_on_device) live_bytes += size;
  return CUDA_SUCCESS;
}

static CUresult release(const char *function, CUdeviceptr address, bool to_pool) {
  pthread_mutex_lock(&lock);
  size_t i = 0;
  while (i < MAX_ALLOCATIONS && allocations[i].first != (char *)address) i++;
  demand(address && i < MAX_ALLOCATIONS, function, "the memory is not allocated");
  if (allocations[i].is_on_device) live_bytes -= allocations[i].size;
  if (to_pool) pooled_bytes += allocations[i].size;
  __libc_free(allocations[i].block);
  allocations[i] = (allocation){0};
  pthread_mutex_unlock(&lock);
  objects--;
  return driver_result(function);
}

static bool is_allocated(CUdeviceptr address, size_t size) {
  bool found = false;
  pthread_mutex_lock(&lock);
  for (const allocation *each = allocations; each < allocations + MAX_ALLOCATIONS && !found; each++)
    found = address >= (CUdeviceptr)each->first &&
            address + size <= (CUdeviceptr)each->first + each->size;
  pthread_mutex_unlock(&lock);
  return found;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  MAY_FAIL();
  check_allocates(__func__);
  return allocate(address, size, true);
}

/* The worst of pools: it holds what is freed until a trim, and reuses none of it. It is not counted
 * as an object, since it may last as long as the process. */
CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  MAY_FAIL();
  DEMAND(stand_in.has_memory_pools, "the device has no pools");
  check_allocates(__func__);
  *pool = (CUmemoryPool)&objects;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) { return driver_result(__func__); }

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return driver_result(__func__);
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept) {
  check_allocates(__func__);
  pooled_bytes = 0;
  return driver_result(__func__);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
  MAY_FAIL();
  DEMAND(pool == (CUmemoryPool)&objects, "that is no pool");
  check_waits(__func__, stream);
  return allocate(address, size, true);
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
  MAY_FAIL();
  check_allocates(__func__);
  CUdeviceptr created = 0;
  const CUresult result = allocate(&created, size, false);
  *address = (void *)created;
  return result;
}

CUresult cuMemFree(CUdeviceptr address) {
  check_allocates(__func__);
  return release(__func__, address, false);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  DEMAND(stand_in.has_memory_pools, "the device has no pools");
  check_waits(__func__, stream);
  return release(__func__, address, true);
}

CUresult cuMemFreeHost(void *address) {
  check_allocates(__func__);
  return release(__func__, (CUdeviceptr)address, false);
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  MAY_FAIL();
  if (!is_allocated(address, 1)) return CUDA_ERROR_INVALID_VALUE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)value = address; break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned *)value = CU_MEMORYTYPE_DEVICE; break;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

/* It leaves the answers that it does not have, such as ranges, at 0. */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr address) {
  for (unsigned i = 0; i < count; i++)
    if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      cuPointerGetAttribute(values[i], attributes[i], address);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  MAY_FAIL();
  check_queues(__func__, stream);
  if (!is_captured(stream)) memcpy((void *)to, (void *)from, size);
  return CUDA_SUCCESS;
}

static CUresult set(const char *function, CUdeviceptr to, size_t pitch, const void *value,
                    size_t size, size_t width, size_t height, CUstream stream) {
  const CUresult result = driver_result(function);
  if (result != CUDA_SUCCESS) return result;
  check_queues(function, stream);
  demand(width && height && to % size == 0 && pitch % size == 0, function, "a wrong shape");
  demand(is_allocated(to, (height - 1) * pitch + width * size), function, "out of bounds");
  for (size_t row = 0; row < height && !is_captured(stream); row++)
    for (size_t i = 0; i < width; i++) memcpy((char *)to + row * pitch + i * size, value, size);
  return CUDA_SUCCESS;
}

#define MEMSETS(bits, type)                                                                 \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, type value, size_t n, CUstream stream) {  \
    return set(__func__, to, 0, &value, sizeof value, n, 1, stream);                        \
  }                                                                                         \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, type value, size_t width, \
                                    size_t height, CUstream stream) {                       \
    return set(__func__, to, pitch, &value, sizeof value, width, height, stream);           \
  }
MEMSETS(8, unsigned char)
MEMSETS(16, unsigned short)
MEMSETS(32, unsigned)

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  MAY_FAIL();
  CUdeviceptr created = 0;
  const CUresult result = allocate(&created, 1, false);
  *event = (CUevent)created;
  return result;
}

CUresult cuEventDestroy(CUevent event) { return release(__func__, (CUdeviceptr)event, false); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  MAY_FAIL();
  check_queues(__func__, stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  MAY_FAIL();
  check_queues(__func__, stream);
  DEMAND(!is_captured(stream), "a capture cannot wait for an event from outside it");
  return CUDA_SUCCESS;
}

#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  MAY_FAIL();
  *milliseconds = 1;
  return CUDA_SUCCESS;
}
