/* Builds and loads what the memory cache lacks. The kernels of one call are built side by side, so
 * that it waits only for the slowest. */
#include <stdlib.h>

#include "backend/jit/build.h"
#include "backend/jit/memory_cache.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/thread.h"

enum { MAX_HELPERS = 3 };

typedef struct order {
  strake_build build;
  strake_vintage vintage;
  const void *known; /* the kernel, if the cache had it after all */
  strake_kernel_entry *entry;
  strake_status status;
  strake_thread helper;
} order;

static strake_status open_order(order *self) {
  self->vintage.generation = strake_jit_generation();
  STRAKE_TRY(strake_build_open(&self->build));
  self->vintage.files = strake_source_files_digest(&self->build.files);
  self->known = strake_renew_kernel(&self->build.request, self->vintage);
  self->entry = strake_new_entry(&self->build.request);
  return self->entry ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}

static void remember(order *self, const void *kernel) {
  strake_remember_kernel(self->entry, self->vintage, kernel);
  self->entry = NULL;
}

static void close_order(order *self) {
  free(self->entry);
  strake_build_close(&self->build);
}

/* The part that any thread can do. */
static strake_status prepare(void *context) {
  order *self = context;
  self->status = open_order(self);
  if (self->status == STRAKE_OK && !self->known) self->status = strake_build_image(&self->build);
  return self->status;
}

static strake_status load(order *self, const void **kernel) {
  const strake_build *build = &self->build;
  const strake_kernel_key *key = &build->request.key;
  *kernel = self->known ? self->known : build->kernel;
  if (self->known) return STRAKE_OK;
  if (!*kernel) STRAKE_TRY(key->toolchain->load(key, build->image, kernel));
  if (build->is_from_bundle) strake_log("load %s from a bundle", key->text->name);
  remember(self, *kernel);
  return STRAKE_OK;
}

/* Passes a failure through. */
static strake_status deliver(order *self, strake_status status, const void **kernel) {
  if (status == STRAKE_OK) status = load(self, kernel);
  if (self->status == STRAKE_ERROR_UNAVAILABLE && !self->build.may_compile)
    remember(self, strake_missing_kernel);
  close_order(self);
  return status;
}

static __attribute__((noinline)) strake_status build(const strake_kernel_request *request,
                                                     bool may_compile, const void **kernel) {
  if (*kernel && !may_compile) return strake_report_missing(request);
  order self = {.build = {.request = *request, .may_compile = may_compile, .may_load = true}};
  return deliver(&self, prepare(&self), kernel);
}

static bool is_loaded(const void *kernel) { return kernel && kernel != strake_missing_kernel; }

strake_status strake_jit_kernel(const strake_kernel_request *request, bool may_compile,
                                const void **kernel) {
  *kernel = strake_recall_kernel(request);
  return is_loaded(*kernel) ? STRAKE_OK : build(request, may_compile, kernel);
}

static bool is_repeat(const strake_kernel_request *const *requests, size_t i) {
  for (size_t j = 0; j < i; j++)
    if (requests[j] && strake_same_request(requests[j], requests[i])) return true;
  return false;
}

/* The caller's thread builds the first, and loads them all. */
static __attribute__((noinline)) strake_status build_together(
    const strake_kernel_request *const *requests, size_t count, size_t first,
    const void **kernels) {
  order orders[MAX_HELPERS];
  size_t started = 0;
  for (size_t i = first + 1; i < count && started < MAX_HELPERS; i++) {
    if (!requests[i] || is_loaded(kernels[i]) || is_repeat(requests, i)) continue;
    orders[started] = (order){.build = {.request = *requests[i], .may_compile = true}};
    started += strake_thread_start(&orders[started].helper, prepare, &orders[started]);
  }
  strake_status status = build(requests[first], true, &kernels[first]);
  for (order *each = orders; each < orders + started; each++) {
    const void *kernel;
    status = deliver(each, strake_thread_finish(&each->helper, status), &kernel);
  }
  return status;
}

strake_status strake_jit_kernels(const strake_kernel_request *const *requests, size_t count,
                                 bool may_compile, const void **kernels) {
  size_t first = count;
  for (size_t i = count; i-- > 0;) {
    kernels[i] = requests[i] ? strake_recall_kernel(requests[i]) : NULL;
    if (requests[i] && !is_loaded(kernels[i])) first = i;
  }
  if (first < count && may_compile) STRAKE_TRY(build_together(requests, count, first, kernels));
  for (size_t i = first; i < count; i++)
    if (requests[i] && !is_loaded(kernels[i]))
      STRAKE_TRY(strake_jit_kernel(requests[i], may_compile, &kernels[i]));
  return STRAKE_OK;
}

/* The answer is cached as a kernel would be. */
static const bool answers[] = {false, true};

static strake_status find_answer(order *self, const char *name) {
  STRAKE_TRY(open_order(self));
  if (self->known) return STRAKE_OK;
  const bool may_define = strake_source_files_may_define(&self->build.files, name);
  if (may_define) STRAKE_TRY(strake_build_source(&self->build));
  self->known = &answers[strake_declares_callable(&self->build.source.declarations, name)];
  remember(self, self->known);
  return STRAKE_OK;
}

strake_status strake_jit_defines(strake_kernel_key key, bool may_compile, const char *source,
                                 const char *name, bool *defines) {
  strake_kernel_request request = strake_source_request(key, source);
  request.binding.strings[STRAKE_ROLE_OP] = name;
  const bool *answer = strake_recall_kernel(&request);
  if (!answer) {
    order self = {.build = {.request = request, .may_compile = may_compile}};
    const strake_status status = find_answer(&self, name);
    close_order(&self);
    STRAKE_TRY(status);
    answer = self.known;
  }
  *defines = *answer;
  return STRAKE_OK;
}
