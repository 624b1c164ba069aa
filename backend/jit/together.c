/* Compiles the kernels of one call side by side, so that it waits only for the slowest. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "backend/jit/jit.h"
#include "policy/error.h"

enum { MAX_HELPERS = 3 };

/* A thread that makes one image. The caller's thread loads it. */
typedef struct helper {
  pthread_t thread;
  const strake_kernel_request *request;
  strake_blob image;
  strake_status status;
  char error[512];
} helper;

static void *compile(void *context) {
  helper *self = context;
  self->status = strake_jit_image(self->request, &self->image);
  if (self->status != STRAKE_OK)
    snprintf(self->error, sizeof self->error, "%s", strake_last_error());
  return NULL;
}

static bool is_repeat(const strake_kernel_request *const *requests, size_t i) {
  for (size_t j = 0; j < i; j++)
    if (requests[j] && strake_same_request(requests[j], requests[i])) return true;
  return false;
}

/* One for each missing kernel but the first. They take none of the program's signals. */
static size_t start_helpers(const strake_kernel_request *const *requests, size_t count,
                            const void *const *kernels, helper *helpers) {
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  size_t missing = 0, started = 0;
  for (size_t i = 0; i < count && started < MAX_HELPERS; i++) {
    if (!requests[i] || kernels[i] || is_repeat(requests, i) || missing++ == 0) continue;
    helpers[started].request = requests[i];
    started += pthread_create(&helpers[started].thread, NULL, compile, &helpers[started]) == 0;
  }
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return started;
}

/* Passes an earlier failure through. */
static strake_status finish(helper *each, strake_status status) {
  pthread_join(each->thread, NULL);
  if (each->status != STRAKE_OK)
    return status == STRAKE_OK ? STRAKE_FAIL(each->status, "%s", each->error) : status;
  const void *kernel;
  if (status == STRAKE_OK) status = strake_jit_load(each->request, each->image, &kernel);
  free(each->image.data);
  return status;
}

static strake_status build(const strake_kernel_request *const *requests, size_t count,
                           size_t first_missing, const void **kernels) {
  helper helpers[MAX_HELPERS];
  const size_t started = start_helpers(requests, count, kernels, helpers);
  strake_status status = strake_jit_kernel(requests[first_missing], &kernels[first_missing]);
  for (size_t i = 0; i < started; i++) status = finish(&helpers[i], status);
  for (size_t i = first_missing + 1; i < count && status == STRAKE_OK; i++)
    if (requests[i] && !kernels[i]) status = strake_jit_kernel(requests[i], &kernels[i]);
  return status;
}

strake_status strake_jit_kernels(const strake_kernel_request *const *requests, size_t count,
                                 const void **kernels) {
  size_t first_missing = count;
  for (size_t i = count; i-- > 0;) {
    kernels[i] = requests[i] ? strake_jit_loaded_kernel(requests[i]) : NULL;
    if (requests[i] && !kernels[i]) first_missing = i;
  }
  return first_missing < count ? build(requests, count, first_missing, kernels) : STRAKE_OK;
}
