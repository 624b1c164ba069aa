/* The compiler policy: plans each call for each target, and compiles what they need into a bundle.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/compiler/variants.h"
#include "backend/host/memory.h"
#include "backend/jit/build.h"
#include "policy/arithmetic.h"
#include "policy/cores.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/thread.h"

enum { MAX_TARGETS = 32, MAX_THREADS = 32 };

typedef struct compiler {
  strake_host_policy host;
  atomic_size_t owners;
  pthread_mutex_t lock; /* over the rest */
  char names[STRAKE_TARGETS_SIZE];
  size_t target_count;
  strake_target targets[MAX_TARGETS];
  strake_bundle_writer writer;
} compiler;

static strake_status add_to_bundle(compiler *self, const strake_kernel_request *request,
                                   strake_status (*step)(strake_build *build)) {
  strake_build build = {.request = *request, .may_compile = true, .writer = &self->writer};
  strake_status status = strake_build_open(&build);
  if (status == STRAKE_OK) status = step(&build);
  strake_build_close(&build);
  return status;
}

typedef struct queue {
  compiler *owner;
  const strake_target *target;
  atomic_size_t next;
} queue;

static strake_status work_through(void *context) {
  queue *self = context;
  const size_t count = self->target->request_count;
  strake_status status = STRAKE_OK;
  for (size_t i; status == STRAKE_OK && (i = atomic_fetch_add(&self->next, 1)) < count;)
    status = add_to_bundle(self->owner, &self->target->requests[i], strake_build_image);
  atomic_store(&self->next, count);
  return status;
}

static strake_status compile_requests(compiler *self, const strake_target *target) {
  queue work = {self, target, 0};
  strake_thread helpers[MAX_THREADS];
  const size_t threads =
      strake_min(strake_min(strake_cpu_cores(), MAX_THREADS), target->request_count);
  size_t started = 0;
  while (started + 1 < threads && strake_thread_start(&helpers[started], work_through, &work))
    started++;
  strake_status status = work_through(&work);
  while (started) status = strake_thread_finish(&helpers[--started], status);
  return status;
}

/* Whether "min" or "max" is the source's own goes by its expansion, even if no kernel has it. A
 * source that has none fails later, where it is needed. */
static void add_expansion(compiler *self, const strake_target *target, const char *source) {
  const strake_kernel_request request = strake_source_request(target->key, source);
  if (source && strnlen(source, STRAKE_MAX_SOURCE_LENGTH + 1) <= STRAKE_MAX_SOURCE_LENGTH)
    add_to_bundle(self, &request, strake_build_source);
}

static strake_status compile_call(compiler *self, strake_target *target, strake_call_kind kind,
                                  const void *args, size_t size) {
  strake_target_reset(target);
  STRAKE_TRY(strake_make_call(target->planners[0], kind, args, size));
  strake_call call = {.kind = kind, .size = strake_min(size, strake_args_size(kind))};
  memcpy(memset(&call.args, 0, sizeof call.args), args, call.size);
  add_expansion(self, target, strake_parts_of_call(&call).source);
  strake_log_pause(true);
  const strake_status status = strake_plan_variants(target, &call);
  strake_log_pause(false);
  return status == STRAKE_OK ? compile_requests(self, target) : status;
}

strake_status strake_compile_call(strake_policy *policy, strake_call_kind kind, const void *args,
                                  size_t size) {
  compiler *self = (compiler *)policy;
  strake_status status = STRAKE_OK;
  pthread_mutex_lock(&self->lock);
  for (size_t i = 0; i < self->target_count && status == STRAKE_OK; i++)
    status = compile_call(self, &self->targets[i], kind, args, size);
  pthread_mutex_unlock(&self->lock);
  return status;
}

strake_status strake_compile_fill(strake_policy *policy, size_t rank, size_t size) {
  compiler *self = (compiler *)policy;
  strake_status status = STRAKE_OK;
  pthread_mutex_lock(&self->lock);
  for (size_t i = 0; i < self->target_count && status == STRAKE_OK; i++) {
    strake_target_reset(&self->targets[i]);
    status = strake_plan_fills(&self->targets[i], rank, size);
    if (status == STRAKE_OK) status = compile_requests(self, &self->targets[i]);
  }
  pthread_mutex_unlock(&self->lock);
  return status;
}

static void compiler_close(strake_policy *policy) {
  compiler *self = (compiler *)policy;
  if (atomic_fetch_sub(&self->owners, 1) > 1) return;
  for (size_t i = 0; i < self->target_count; i++) strake_target_close(&self->targets[i]);
  strake_bundle_writer_free(&self->writer);
  free(self);
}

/* A policy that is made from a compiler is the same compiler. */
static strake_status share(strake_policy *policy, strake_policy **shared) {
  atomic_fetch_add(&((compiler *)policy)->owners, 1);
  *shared = policy;
  return STRAKE_OK;
}

static strake_status compiler_on(const strake_policy *parent, void *stream,
                                 strake_policy **policy) {
  (void)stream;
  return share((strake_policy *)parent, policy);
}

static strake_status compiler_with_allocator(const strake_policy *parent,
                                             const strake_allocator *allocator,
                                             strake_policy **policy) {
  (void)allocator;
  return share((strake_policy *)parent, policy);
}

const strake_backend strake_compiler_backend = {.size = sizeof(strake_backend),
                                                .name = "compiler",
                                                .close = compiler_close,
                                                .on = compiler_on,
                                                .with_allocator = compiler_with_allocator,
                                                .warm_up = share,
                                                .copy = strake_copy_nothing,
                                                STRAKE_HOST_MEMORY_SLOTS};

static strake_status open_targets(compiler *self, const char *targets) {
  static const char separators[] = ",; \t\r\n";
  char list[STRAKE_TARGETS_SIZE], *rest = list;
  if ((size_t)snprintf(list, sizeof list, "%s", targets) >= sizeof list)
    return STRAKE_INVALID("targets: longer than %zu characters", sizeof list - 1);
  memcpy(self->names, list, strlen(list));
  while (rest) {
    const char *name = strsep(&rest, separators);
    if (!*name) continue;
    if (self->target_count == MAX_TARGETS)
      return STRAKE_INVALID("targets: more than %d", MAX_TARGETS);
    STRAKE_TRY(strake_target_open(name, &self->targets[self->target_count++]));
  }
  return self->target_count ? STRAKE_OK : STRAKE_INVALID("targets names none");
}

strake_status strake_policy_compiler(const char *targets, strake_policy **policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  *policy = NULL;
  if (!targets) return STRAKE_INVALID("targets is NULL");
  strake_log_refresh();
  compiler *self = calloc(1, sizeof *self);
  if (!self) return STRAKE_OUT_OF_MEMORY();
  self->host.base.backend = &strake_compiler_backend;
  atomic_init(&self->owners, 1);
  pthread_mutex_init(&self->lock, NULL);
  pthread_mutex_init(&self->writer.lock, NULL);
  const strake_status status = open_targets(self, targets);
  if (status == STRAKE_OK)
    *policy = &self->host.base;
  else
    compiler_close(&self->host.base);
  return status;
}

strake_status strake_kernels_save(strake_policy *policy, void **bundle, size_t *size) {
  if (!bundle || !size) return STRAKE_INVALID("%s is NULL", bundle ? "size" : "bundle");
  *bundle = NULL;
  *size = 0;
  if (!strake_is_compiler(policy))
    return STRAKE_INVALID("compiler is not a policy from strake_policy_compiler");
  compiler *self = (compiler *)policy;
  strake_blob written;
  pthread_mutex_lock(&self->lock);
  const strake_status status = strake_bundle_write(&self->writer, self->names, &written);
  pthread_mutex_unlock(&self->lock);
  STRAKE_TRY(status);
  *bundle = written.data;
  *size = written.size;
  return STRAKE_OK;
}
