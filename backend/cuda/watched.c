#include "backend/cuda/watched.h"

#include <stdlib.h>

#include "backend/cuda/nvrtc.h"
#include "backend/cuda/policy.h"
#include "policy/error.h"

typedef struct watched_policy {
  strake_cuda_policy cuda;
  strake_backend vtable;
  strake_kernel_watcher *watcher;
  uintptr_t borrowed;
} watched_policy;

static strake_status inspect(strake_cuda_policy *policy, const strake_cuda_plan *plan) {
  strake_kernel_watcher *watcher = ((watched_policy *)policy)->watcher;
  for (size_t i = 0; i < plan->count; i++)
    if (plan->launches[i].request.key.text)
      STRAKE_TRY(watcher->see(watcher, &plan->launches[i].request, (uintptr_t)plan->row));
  return STRAKE_OK;
}

static strake_status borrow(strake_policy *policy, size_t bytes, void **memory) {
  (void)bytes;
  *memory = strake_imagined_scratch(((watched_policy *)policy)->borrowed++);
  return STRAKE_OK;
}

static void give_back(strake_policy *policy, void *memory, size_t bytes) {
  (void)memory;
  (void)bytes;
  ((watched_policy *)policy)->borrowed--;
}

static void close_watched(strake_policy *policy) {
  strake_tuning_release(((strake_cuda_policy *)policy)->gpu.tuning);
  free(policy);
}

strake_status strake_check_gpu_target(uint32_t sm) {
  STRAKE_TRY(strake_nvrtc_load());
  const uint32_t version = strake_nvrtc_version();
  uint32_t target = 0;
  const strake_status status = strake_nvrtc_target(sm, &target);
  if (target == sm + STRAKE_TARGET_PTX)
    return STRAKE_UNAVAILABLE(
        "targets: NVRTC 12.0 makes wrong machine code, so a bundle needs a newer one");
  if (status == STRAKE_OK && target == sm &&
      strake_widest_word(version, sm) == strake_widest_word(STRAKE_FULL_NVRTC, sm))
    return STRAKE_OK;
  return STRAKE_UNAVAILABLE(
      "targets: NVRTC %u.%u cannot make a bundle for sm_%u; if there is such an SM, use a newer "
      "one",
      version / 100, version % 100, sm);
}

strake_status strake_open_watched_gpu(uint32_t sm, size_t variant, strake_kernel_watcher *watcher,
                                      strake_policy **policy) {
  static const uint32_t processors[STRAKE_GPU_VARIANTS] = {132, 132, 4, 16, 48, 256};
  watched_policy *self = calloc(1, sizeof *self);
  if (!self) return STRAKE_OUT_OF_MEMORY();
  self->vtable = strake_cuda_backend;
  self->vtable.close = close_watched;
  self->vtable.borrow = borrow;
  self->vtable.give_back = give_back;
  self->vtable.copy = strake_copy_nothing;
  self->vtable.check_host = NULL;
  self->vtable.sync = NULL;
  self->watcher = watcher;
  self->cuda.base.backend = &self->vtable;
  self->cuda.inspect = inspect;
  self->cuda.gpu = (strake_gpu){.sm = sm,
                                .target = sm,
                                .compiler = STRAKE_FULL_NVRTC,
                                .processors = processors[variant],
                                .shared_bytes = strake_sm_shared_bytes(sm),
                                .max_pitch = INT32_MAX,
                                .overrides_fill = variant == 1,
                                .fill_use = STRAKE_USE_KERNEL};
  const strake_status status = strake_tuning_load(sm, "none", &self->cuda.gpu.tuning);
  if (status == STRAKE_OK)
    *policy = &self->cuda.base;
  else
    free(self);
  return status;
}
