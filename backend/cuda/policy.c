#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/graph_memory.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/pool.h"
#include "backend/cuda/results.h"
#include "backend/cuda/slots.h"
#include "backend/cuda/temporaries.h"
#include "backend/cuda/tile_state.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/spec.h"
#include "policy/vtable.h"

enum { OLDEST_SM = 75, MAX_DEVICES = STRAKE_MAX_DEVICES, ANY_DEVICE = MAX_DEVICES };

static strake_status read_option(strake_option option, strake_cuda_policy *policy,
                                 uint32_t *ordinal, const char **tuning_file) {
  strake_gpu *gpu = &policy->gpu;
  if (!*option.key) return strake_option_number(option, 0, MAX_DEVICES - 1, ordinal);
  if (strcmp(option.key, "sm") == 0)
    return strake_option_number(option, OLDEST_SM, 999, &policy->sm_option);
  if (strcmp(option.key, "epochs") == 0)
    return strake_option_number(option, 1, STRAKE_MAX_EPOCH, &policy->epochs);
  if (strcmp(option.key, "tuning") == 0) {
    *tuning_file = option.value;
    return STRAKE_OK;
  }
  if (strcmp(option.key, "compile") == 0)
    return strake_option_compile(option, &policy->never_compiles);
  if (strcmp(option.key, "word") == 0) {
    gpu->word = strcmp(option.value, "8") == 0 ? 8 : strcmp(option.value, "16") == 0 ? 16 : 0;
    return gpu->word ? STRAKE_OK : STRAKE_INVALID("spec: word=%.80s is not 8 or 16", option.value);
  }
  if (strcmp(option.key, "fill") == 0) {
    gpu->overrides_fill = true;
    gpu->fill_use = strcmp(option.value, "kernel") == 0 ? STRAKE_USE_KERNEL : STRAKE_USE_MEMSET;
    if (gpu->fill_use == STRAKE_USE_KERNEL || strcmp(option.value, "memset") == 0) return STRAKE_OK;
    return STRAKE_INVALID("spec: fill=%.80s is not kernel or memset", option.value);
  }
  if (strcmp(option.key, "ranks") == 0) {
    gpu->scrambles_ranks = strcmp(option.value, "scrambled") == 0;
    return gpu->scrambles_ranks
               ? STRAKE_OK
               : STRAKE_INVALID("spec: ranks=%.80s is not scrambled", option.value);
  }
  return strake_option_unknown(
      option, "cuda", "a device number, tuning, compile, sm, word, fill, epochs and ranks");
}

static _Atomic(CUcontext) primary_contexts[MAX_DEVICES];

/* Never released: the last release would destroy the kernels and the user's memory. Retained each
 * time, since that is what revives it after a cudaDeviceReset. */
static strake_status primary_context(uint32_t ordinal, CUcontext *context) {
  int count;
  STRAKE_TRY(STRAKE_CU(cuDeviceGetCount, &count));
  if (ordinal >= (uint32_t)count)
    return STRAKE_UNAVAILABLE("cuda: there is no device %u; the driver sees %d", ordinal, count);
  CUdevice device;
  STRAKE_TRY(STRAKE_CU(cuDeviceGet, &device, (int)ordinal));
  STRAKE_TRY(STRAKE_CU(cuDevicePrimaryCtxRetain, context, device));
  atomic_store(&primary_contexts[ordinal], *context);
  return STRAKE_OK;
}

static strake_status device_of(CUcontext context, CUdevice *device) {
  STRAKE_TRY(STRAKE_CU(cuCtxPushCurrent, context));
  const strake_status status = STRAKE_CU(cuCtxGetDevice, device);
  strake_driver.cuCtxPopCurrent(&context);
  return status;
}

static strake_status choose_context(uint32_t ordinal, CUcontext *context) {
  if (ordinal != ANY_DEVICE) return primary_context(ordinal, context);
  CUdevice device = 0;
  STRAKE_TRY(STRAKE_CU(cuCtxGetCurrent, context));
  const CUresult result = *context ? strake_driver.cuCtxGetDevice(&device) : CUDA_SUCCESS;
  if (result != CUDA_ERROR_CONTEXT_IS_DESTROYED) {
    STRAKE_TRY(strake_driver_status(result, "cuCtxGetDevice"));
  } else {
    /* A context that was reset stays current, but no longer names its device. */
    device = MAX_DEVICES - 1;
    while (device > 0 && atomic_load(&primary_contexts[device]) != *context) device--;
  }
  return primary_context((uint32_t)device, context);
}

/* Fills in all that follows from the policy's device. */
static strake_status describe_gpu(strake_cuda_policy *policy, CUdevice device) {
  static const CUdevice_attribute asked[] = {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                             CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                                             CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                                             CU_DEVICE_ATTRIBUTE_MAX_PITCH,
                                             CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
                                             CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
                                             CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT};
  enum { MAJOR, MINOR, SHARED_BYTES, MAX_PITCH, PAGEABLE, POOLS, PROCESSORS };
  int facts[STRAKE_COUNT_OF(asked)];
  for (size_t i = 0; i < STRAKE_COUNT_OF(asked); i++)
    STRAKE_TRY(STRAKE_CU(cuDeviceGetAttribute, &facts[i], asked[i], device));
  const uint32_t sm = (uint32_t)(10 * facts[MAJOR] + facts[MINOR]);
  if (sm < OLDEST_SM)
    return STRAKE_UNAVAILABLE("cuda: device %d is sm_%u, and Strake needs sm_75 or later", device,
                              sm);
  if (policy->sm_option > sm)
    return STRAKE_UNSUPPORTED("spec: sm=%u is newer than the GPU, which is sm_%u",
                              policy->sm_option, sm);

  strake_gpu *gpu = &policy->gpu;
  gpu->sm = policy->sm_option ? policy->sm_option : sm;
  gpu->device = (uint32_t)device;
  gpu->compiler = policy->never_compiles ? STRAKE_FULL_NVRTC : strake_nvrtc_version();
  gpu->shared_bytes = (uint32_t)facts[SHARED_BYTES];
  if (policy->sm_option)
    gpu->shared_bytes = (uint32_t)strake_min(gpu->shared_bytes, strake_sm_shared_bytes(gpu->sm));
  gpu->processors = (uint32_t)facts[PROCESSORS];
  gpu->max_pitch = (uint32_t)facts[MAX_PITCH];
  policy->reaches_pageable = facts[PAGEABLE];
  policy->has_memory_pools = facts[POOLS];
  if (gpu->word > strake_widest_word(gpu->compiler, gpu->sm))
    return STRAKE_UNSUPPORTED("spec: word=16 needs sm_90 and NVRTC 12.3, or later");
  gpu->target = sm;
  return policy->never_compiles ? STRAKE_OK : strake_nvrtc_target(sm, &gpu->target);
}

static void free_policy(strake_cuda_policy *policy) {
  strake_tuning_release(policy->gpu.tuning);
  strake_tuning_release(policy->shipped_tuning);
  free(policy->tuning_file);
  free(policy);
}

/* `draft` has its options, context and stream. `parent` may be NULL. */
static strake_status create(strake_cuda_policy draft, const char *tuning_file,
                            const strake_cuda_policy *parent, strake_policy **created) {
  strake_driver_watch_for_exit();
  CUdevice device;
  STRAKE_TRY(device_of(draft.context, &device));
  STRAKE_TRY(STRAKE_CU(cuCtxGetId, draft.context, &draft.context_id));
  STRAKE_TRY(describe_gpu(&draft, device));
  strake_cuda_policy *policy = malloc(sizeof *policy);
  if (!policy) return STRAKE_OUT_OF_MEMORY();
  *policy = draft;
  policy->base.backend = &strake_cuda_backend;
  policy->gpu.tuning = NULL;
  policy->tuning_file = tuning_file ? strdup(tuning_file) : NULL;
  pthread_mutex_init(&policy->tile_state_lock, NULL);
  pthread_mutex_init(&policy->lock, NULL);

  strake_status status = STRAKE_OK;
  if (tuning_file && !policy->tuning_file)
    status = STRAKE_OUT_OF_MEMORY();
  else if (parent && parent->gpu.sm == policy->gpu.sm)
    policy->gpu.tuning = strake_tuning_retain(parent->gpu.tuning);
  else
    status = strake_tuning_load(policy->gpu.sm, tuning_file, &policy->gpu.tuning);
  if (status == STRAKE_OK && policy->never_compiles)
    status = strake_tuning_load(policy->gpu.sm, "none", &policy->shipped_tuning);
  if (status == STRAKE_OK)
    *created = &policy->base;
  else
    free_policy(policy);
  return status;
}

static strake_status cuda_open(const strake_option *options, size_t count, strake_policy **policy) {
  strake_cuda_policy draft = {.epochs = STRAKE_MAX_EPOCH, .stream = CU_STREAM_LEGACY};
  uint32_t ordinal = ANY_DEVICE;
  const char *tuning_file = NULL;
  for (size_t i = 0; i < count; i++)
    STRAKE_TRY(read_option(options[i], &draft, &ordinal, &tuning_file));
  STRAKE_TRY(strake_driver_load());
  if (!draft.never_compiles) STRAKE_TRY(strake_nvrtc_load());
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = choose_context(ordinal, &draft.context);
  strake_restore_capture(mode);
  return status == STRAKE_OK ? create(draft, tuning_file, NULL, policy) : status;
}

static const strake_cuda_policy *underlying(const strake_policy *base) {
  const strake_cuda_policy *policy = (const strake_cuda_policy *)base;
  return policy->warmed ? policy->warmed : policy;
}

static strake_status cuda_stream(strake_policy *base, int *device, void **stream) {
  *device = (int)underlying(base)->gpu.device;
  *stream = underlying(base)->stream;
  return STRAKE_OK;
}

static strake_cuda_policy draft_like(const strake_cuda_policy *parent) {
  return (strake_cuda_policy){.gpu = parent->gpu,
                              .sm_option = parent->sm_option,
                              .epochs = parent->epochs,
                              .never_compiles = parent->never_compiles,
                              .context = parent->context,
                              .stream = parent->stream,
                              .allocator = parent->allocator};
}

static strake_status cuda_on(const strake_policy *base, void *stream, strake_policy **policy) {
  const strake_cuda_policy *parent = underlying(base);
  STRAKE_TRY(strake_driver_check_alive());
  strake_cuda_policy draft = draft_like(parent);
  draft.stream = stream ? stream : CU_STREAM_LEGACY;
  /* The default streams belong to whichever context is current, so they keep the parent's. */
  if (draft.stream != CU_STREAM_LEGACY && draft.stream != CU_STREAM_PER_THREAD)
    STRAKE_TRY(STRAKE_CU(cuStreamGetCtx, draft.stream, &draft.context));
  return create(draft, parent->tuning_file, parent, policy);
}

static strake_status cuda_with_allocator(const strake_policy *base,
                                         const strake_allocator *allocator,
                                         strake_policy **policy) {
  const strake_cuda_policy *parent = underlying(base);
  /* After a reset the parent's stream is gone. */
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter_context((strake_policy *)base, &call));
  strake_cuda_policy draft = draft_like(parent);
  draft.allocator = *allocator;
  return strake_cuda_leave(&call, create(draft, parent->tuning_file, parent, policy));
}

static strake_status cuda_warm_up(strake_policy *base, strake_policy **warm_up) {
  strake_cuda_policy *given = (strake_cuda_policy *)base;
  strake_cuda_policy *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  *created = (strake_cuda_policy){
      .base = *base, .gpu = given->gpu, .warmed = given->warmed ? given->warmed : given};
  strake_tuning_retain(created->gpu.tuning);
  *warm_up = &created->base;
  return STRAKE_OK;
}

static strake_status cuda_defines(strake_policy *base, const char *source, const char *name,
                                  bool *defines) {
  const strake_cuda_policy *policy = underlying(base);
  const strake_kernel_key key = {.toolchain = &strake_cuda_toolchain, .target = policy->gpu.target};
  return strake_jit_defines(key, !policy->never_compiles, source, name, defines);
}

/* Waits for the stream, or if a capture forbids that, for the device: freeing a plain allocation
 * does so without touching any stream. */
static void finish_work(const strake_cuda_call *call) {
  CUdeviceptr memory;
  if (!call->is_captured)
    strake_driver.cuStreamSynchronize(call->policy->stream);
  else if (strake_driver.cuMemAlloc(&memory, 1) == CUDA_SUCCESS)
    strake_driver.cuMemFree(memory);
}

static void free_lists(const strake_cuda_call *call, const strake_cuda_policy *policy) {
  strake_graph_memory_free_all(call, policy->graph_blocks);
  strake_results_free_all(call, policy->idle_values);
}

static void free_device_memory(strake_cuda_call *call) {
  const strake_cuda_policy *policy = call->policy;
  CUstreamCaptureStatus capture;
  call->is_captured = strake_driver.cuStreamIsCapturing(policy->stream, &capture) != CUDA_SUCCESS ||
                      capture != CU_STREAM_CAPTURE_STATUS_NONE;
  if (call->is_captured) finish_work(call);
  strake_tile_state_release(call);
  strake_temporaries_free_all(call, policy->temporaries);
  if (!call->is_captured) finish_work(call);
  free_lists(call, policy);
  if (policy->has_used_pool) strake_pool_trim(call);
}

static void cuda_close(strake_policy *base) {
  strake_cuda_policy *policy = (strake_cuda_policy *)base;
  strake_cuda_call call;
  if (!policy->warmed && strake_cuda_enter_context(base, &call) == STRAKE_OK) {
    const CUstreamCaptureMode mode = strake_relax_capture();
    free_device_memory(&call);
    strake_restore_capture(mode);
    strake_cuda_leave(&call, STRAKE_OK);
  } else {
    strake_temporaries_free_all(NULL, policy->temporaries);
    free_lists(NULL, policy);
  }
  free_policy(policy);
}

const strake_backend strake_cuda_backend = {.size = sizeof(strake_backend),
                                            .name = "cuda",
                                            .features = STRAKE_ALL_FEATURES,
                                            .open = cuda_open,
                                            .close = cuda_close,
                                            .on = cuda_on,
                                            .with_allocator = cuda_with_allocator,
                                            .warm_up = cuda_warm_up,
                                            .sync = strake_cuda_sync,
                                            .alloc = strake_cuda_alloc,
                                            .free = strake_cuda_free,
                                            .alloc_async = strake_cuda_alloc_async,
                                            .free_async = strake_cuda_free_async,
                                            .borrow = strake_cuda_borrow,
                                            .give_back = strake_cuda_give_back,
                                            .trim = strake_cuda_trim,
                                            .check_host = strake_cuda_check_host,
                                            .copy = strake_cuda_copy,
                                            .fill = strake_cuda_fill,
                                            .transform = strake_cuda_transform,
                                            .segmented_transform = strake_cuda_segmented_transform,
                                            .scan = strake_cuda_scan,
                                            .locate = strake_cuda_locate,
                                            .top_k = strake_cuda_top_k,
                                            .merge = strake_cuda_merge,
                                            .search = strake_cuda_search,
                                            .find = strake_cuda_find,
                                            .sort = strake_cuda_sort,
                                            .segmented_sort = strake_cuda_segmented_sort,
                                            .reduce_by_key = strake_cuda_reduce_by_key,
                                            .segmented_scan = strake_cuda_segmented_scan,
                                            .copy_if = strake_cuda_copy_if,
                                            .select = strake_cuda_select,
                                            .histogram = strake_cuda_histogram,
                                            .adjacent_difference = strake_cuda_adjacent_difference,
                                            .gather = strake_cuda_gather,
                                            .defines = cuda_defines,
                                            .stream = cuda_stream};
