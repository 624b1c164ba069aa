// The plugin's entry and its vtable.
#include <charconv>
#include <cstring>
#include <memory>
#include <new>

#include "call.h"

namespace strake_cub {

const strake_host *host;

namespace {

const strake_backend *vtable();

template <class Work>
strake_status in_call(const strake_policy *policy, Work work) {
  Call call(*static_cast<const Policy *>(policy));
  RETURN_IF_FAILED(call.enter());
  return work(call);
}

cudaError_t describe_gpu(Policy &policy) {
  int device = 0, reaches_pageable = 0, has_pools = 0;
  RETURN_IF_FAILED(cudaGetDevice(&device));
  RETURN_IF_FAILED(
      cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, device));
  RETURN_IF_FAILED(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  policy.reaches_pageable = reaches_pageable;
  if (!has_pools) return cudaSuccess;

  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  RETURN_IF_FAILED(cudaMemPoolCreate(&policy.pool, &properties));
  uint64_t keep_all = UINT64_MAX;
  const cudaError_t error =
      cudaMemPoolSetAttribute(policy.pool, cudaMemPoolAttrReleaseThreshold, &keep_all);
  if (error != cudaSuccess) cudaMemPoolDestroy(policy.pool);
  return error;
}

strake_status create(CUcontext context, cudaStream_t stream, strake_policy **created) {
  std::unique_ptr<Policy> policy(new (std::nothrow)
                                     Policy{{vtable()}, context, stream, nullptr, false});
  if (!policy) return host->fail(STRAKE_ERROR_MEMORY, "out of host memory");
  Call call(*policy);
  RETURN_IF_FAILED(call.enter_context());
  RETURN_IF_FAILED(status_of(describe_gpu(*policy)));
  *created = policy.release();
  return STRAKE_OK;
}

strake_status open(const strake_option *options, size_t count, strake_policy **policy) {
  int ordinal = -1;
  for (size_t i = 0; i < count; i++) {
    const auto [key, value] = options[i];
    // It compiles nothing anyway.
    if (std::strcmp(key, "compile") == 0 &&
        (std::strcmp(value, "never") == 0 || std::strcmp(value, "allowed") == 0))
      continue;
    const char *end = value + std::strlen(value);
    const auto [stop, error] = std::from_chars(value, end, ordinal);
    if (*key || error != std::errc{} || stop != end || ordinal < 0)
      return host->fail(STRAKE_ERROR_INVALID,
                        "spec: cub has no option \"%.80s\"; it takes a device number",
                        *key ? key : value);
  }
  RETURN_IF_FAILED(start_cuda());
  CUcontext context = nullptr;
  RETURN_IF_FAILED(primary_context(ordinal, &context));
  return create(context, cudaStreamLegacy, policy);
}

strake_status on(const strake_policy *parent, void *handle, strake_policy **policy) {
  cudaStream_t stream = handle ? static_cast<cudaStream_t>(handle) : cudaStreamLegacy;
  // The default streams belong to whichever context is current, so they keep the parent's.
  CUcontext context = static_cast<const Policy *>(parent)->context;
  if (stream != cudaStreamLegacy && stream != cudaStreamPerThread)
    RETURN_IF_FAILED(context_of(stream, &context));
  return create(context, stream, policy);
}

void close(strake_policy *base) {
  const std::unique_ptr<Policy> policy(static_cast<Policy *>(base));
  Call call(*policy);
  if (call.enter_context() != STRAKE_OK) return;
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(policy->stream, &capture) == cudaSuccess &&
      capture == cudaStreamCaptureStatusNone)
    cudaStreamSynchronize(policy->stream);
  if (policy->pool) cudaMemPoolDestroy(policy->pool);
}

strake_status sync(strake_policy *policy) {
  return in_call(policy, [](Call &call) {
    RETURN_IF_FAILED(call.check_may_wait("strake_sync"));
    return call.wait();
  });
}

strake_status stream_of(strake_policy *policy, int *device, void **stream) {
  *stream = static_cast<Policy *>(policy)->stream;
  return in_call(policy, [=](Call &) { return status_of(cudaGetDevice(device)); });
}

strake_status alloc(strake_policy *policy, size_t bytes, void **memory) {
  return in_call(policy, [=](Call &) { return status_of(cudaMalloc(memory, bytes)); });
}

strake_status free(strake_policy *policy, void *memory) {
  return in_call(policy, [=](Call &call) {
    RETURN_IF_FAILED(call.check_may_wait("strake_free"));
    RETURN_IF_FAILED(call.wait());
    const cudaError_t error = cudaFree(memory);
    if (error != cudaErrorInvalidValue) return status_of(error);
    return host->fail(STRAKE_ERROR_INVALID, "memory: %p is not from strake_alloc on a cub policy",
                      memory);
  });
}

strake_status trim(strake_policy *policy) {
  return in_call(policy, [=](Call &call) {
    RETURN_IF_FAILED(call.check_may_wait("strake_policy_trim"));
    RETURN_IF_FAILED(call.wait());
    cudaMemPool_t pool = static_cast<Policy *>(policy)->pool;
    return status_of(pool ? cudaMemPoolTrimTo(pool, 0) : cudaSuccess);
  });
}

strake_status copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  return in_call(policy, [=](Call &call) {
    RETURN_IF_FAILED(call.check_may_wait("strake_copy"));
    // The driver may read pageable memory at once, before earlier work has written it.
    RETURN_IF_FAILED(call.wait());
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, call.stream());
    if (error == cudaErrorInvalidValue)
      return host->fail(STRAKE_ERROR_INVALID,
                        "bytes: %zu runs past the end of the memory at to or from", bytes);
    RETURN_IF_FAILED(status_of(error));
    return call.wait();
  });
}

template <class Job, strake_status (*Run)(Call &, Job)>
strake_status slot(strake_policy *policy, const Job *job) {
  return in_call(policy, [=](Call &call) { return Run(call, *job); });
}

const strake_backend *vtable() {
  static const strake_backend backend = [] {
    strake_backend slots = {};
    slots.size = sizeof slots;
    slots.name = "cub";
    slots.open = open;
    slots.close = close;
    slots.on = on;
    slots.sync = sync;
    slots.alloc = alloc;
    slots.free = free;
    slots.trim = trim;
    slots.stream = stream_of;
    slots.copy = copy;
    slots.fill = slot<strake_fill_job, fill>;
    slots.scan = slot<strake_scan_job, scan>;
    slots.sort = slot<strake_sort_job, sort>;
    return slots;
  }();
  return &backend;
}

strake_status load(const strake_host *given, const strake_backend **backend) {
  host = given;
  *backend = vtable();
  return STRAKE_OK;
}

}  // namespace
}  // namespace strake_cub

const strake_plugin strake_plugin_entry = {STRAKE_PLUGIN_VERSION, strake_cub::load};
