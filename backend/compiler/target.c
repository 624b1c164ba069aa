#include "backend/compiler/target.h"

#include <stdlib.h>
#include <strings.h>

#include "backend/cpu/policy.h"
#include "backend/host/targets.h"
#include "backend/host/toolchain.h"
#include "backend/seq/seq.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#if STRAKE_HAVE_CUDA
#include "backend/cuda/toolchain.h"
#include "backend/cuda/watched.h"
#endif

static strake_status add_request(strake_target *self, const strake_kernel_request *request) {
  for (size_t i = 0; i < self->request_count; i++)
    if (strake_same_request(&self->requests[i], request)) return STRAKE_OK;
  strake_kernel_request *grown = realloc(self->requests, (self->request_count + 1) * sizeof *grown);
  if (!grown) return STRAKE_OUT_OF_MEMORY();
  self->requests = grown;
  grown[self->request_count++] = *request;
  return STRAKE_OK;
}

static strake_status see(strake_kernel_watcher *watcher, const strake_kernel_request *request,
                         uint64_t route) {
  strake_target *self = (strake_target *)watcher;
  /* One call's strings are all at the same addresses, and a source may be long. */
  const uint64_t sighting = strake_hash(strake_hash_word(0, route), request,
                                        offsetof(strake_kernel_request, binding.declared));
  size_t at = 0;
  for (size_t end = self->sighting_count; at < end;) {
    const size_t middle = (at + end) / 2;
    if (self->sightings[middle] == sighting) return STRAKE_OK;
    if (self->sightings[middle] < sighting)
      at = middle + 1;
    else
      end = middle;
  }
  uint64_t *grown = realloc(self->sightings, (self->sighting_count + 1) * sizeof *grown);
  if (!grown) return STRAKE_OUT_OF_MEMORY();
  self->sightings = grown;
  memmove(grown + at + 1, grown + at, (self->sighting_count++ - at) * sizeof *grown);
  grown[at] = sighting;
  return add_request(self, request);
}

static void *imagine(void *context, size_t bytes, void *stream) {
  (void)bytes;
  (void)stream;
  return strake_imagined_scratch((*(uintptr_t *)context)++);
}

static void forget(void *context, void *memory, size_t bytes, void *stream) {
  (void)memory;
  (void)bytes;
  (void)stream;
  --*(uintptr_t *)context;
}

static strake_status add_host_planner(strake_target *self, const strake_backend *backend,
                                      const strake_option *options, size_t count) {
  const strake_allocator allocator = {sizeof allocator, &self->borrowed, imagine, forget};
  strake_policy *parent, **planner = &self->planners[self->planner_count];
  STRAKE_TRY(backend->open(options, count, &parent));
  const strake_status status = backend->with_allocator(parent, &allocator, planner);
  backend->close(parent);
  STRAKE_TRY(status);
  self->planner_count++;
  strake_host_policy *host = (strake_host_policy *)*planner;
  strake_host_scratch_destroy(host->scratch); /* a warm-up policy owns none */
  host->scratch = NULL;
  host->is_warm_up = true;
  host->compiling = (strake_host_compiling){.target = self->key.target, .watcher = &self->watcher};
  return STRAKE_OK;
}

static strake_status open_host(strake_target *self) {
  self->key.toolchain = &strake_host_toolchain;
  STRAKE_TRY(add_host_planner(self, &strake_seq_backend, NULL, 0));
  for (size_t i = 0; i < 2; i++) {
    const strake_option options[] = {{"threads", i ? "2" : "1"}, {"tuning", "none"}};
    STRAKE_TRY(add_host_planner(self, &strake_cpu_backend, options, STRAKE_COUNT_OF(options)));
  }
  return STRAKE_OK;
}

static strake_status open_gpu(strake_target *self) {
#if STRAKE_HAVE_CUDA
  _Static_assert(+STRAKE_GPU_VARIANTS <= +STRAKE_MAX_PLANNERS, "each variant has a planner");
  self->key.toolchain = &strake_cuda_toolchain;
  STRAKE_TRY(strake_check_gpu_target(self->key.target));
  for (size_t i = 0; i < STRAKE_GPU_VARIANTS; self->planner_count = ++i)
    STRAKE_TRY(strake_open_watched_gpu(self->key.target, i, &self->watcher, &self->planners[i]));
  return STRAKE_OK;
#else
  return STRAKE_UNAVAILABLE("targets: sm_%u: this Strake was built without the CUDA Toolkit",
                            self->key.target);
#endif
}

static bool names_gpu(const char *name, uint32_t *sm) {
  if (strncasecmp(name, "sm_", 3) != 0) return false;
  const size_t digits = strspn(name + 3, "0123456789");
  *sm = (uint32_t)strtoul(name + 3, NULL, 10);
  return digits <= 3 && !name[3 + digits] && *sm >= 75;
}

strake_status strake_target_open(const char *name, strake_target *target) {
  *target = (strake_target){.watcher = {see}};
  if (strake_host_target_named(name, &target->key.target)) return open_host(target);
  if (names_gpu(name, &target->key.target)) return open_gpu(target);
  return STRAKE_INVALID("targets: \"%.80s\" is not an SM from sm_75 on, nor among %s", name,
                        STRAKE_HOST_TARGET_NAMES);
}

void strake_target_reset(strake_target *target) {
  target->request_count = target->sighting_count = 0;
}

void strake_target_close(strake_target *target) {
  for (size_t i = 0; i < target->planner_count; i++) strake_policy_close(target->planners[i]);
  free(target->requests);
  free(target->sightings);
}
