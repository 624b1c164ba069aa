/* Compiles the kernels of one call side by side, so that it waits only for the slowest. */
#include <pthread.h>
#include <signal.h>

#include "backend/jit/jit.h"
#include "policy/error.h"

enum { MAX_HELPERS = 3 };

/* A failure comes up again on the caller's thread, where it can be reported. */
static void *build(void *request) {
  const void *kernel;
  strake_jit_kernel(request, &kernel);
  return NULL;
}

static bool is_repeat(const strake_kernel_request *const *requests, size_t i) {
  for (size_t j = 0; j < i; j++)
    if (requests[j] && strake_same_request(requests[j], requests[i])) return true;
  return false;
}

/* Starts a thread for each missing kernel but the first. They take none of the program's signals.
 */
static size_t start_helpers(const strake_kernel_request *const *requests, size_t count,
                            const void *const *kernels, pthread_t *helpers) {
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  size_t missing = 0, started = 0;
  for (size_t i = 0; i < count && started < MAX_HELPERS; i++)
    if (requests[i] && !kernels[i] && !is_repeat(requests, i) && missing++ > 0)
      started += pthread_create(&helpers[started], NULL, build, (void *)requests[i]) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return started;
}

strake_status strake_jit_kernels(const strake_kernel_request *const *requests, size_t count,
                                 const void **kernels) {
  size_t first_missing = count;
  for (size_t i = count; i-- > 0;)
    if (requests[i] && !(kernels[i] = strake_jit_loaded_kernel(requests[i]))) first_missing = i;
  if (first_missing == count) return STRAKE_OK;

  pthread_t helpers[MAX_HELPERS];
  size_t started = start_helpers(requests, count, kernels, helpers);
  const strake_status status = strake_jit_kernel(requests[first_missing], &kernels[first_missing]);
  while (started) pthread_join(helpers[--started], NULL);
  STRAKE_TRY(status);
  for (size_t i = first_missing + 1; i < count; i++)
    if (requests[i] && !kernels[i]) STRAKE_TRY(strake_jit_kernel(requests[i], &kernels[i]));
  return STRAKE_OK;
}
