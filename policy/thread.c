#include "policy/thread.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "policy/arithmetic.h"
#include "policy/error.h"

enum { DEEP_STACK = 16 << 20 };

bool strake_create_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                          void *context) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < STRAKE_COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const bool started = pthread_create(id, attributes, body, context) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return started;
}

static void *run(void *context) {
  strake_thread *self = context;
  self->status = self->work(self->context);
  if (self->status != STRAKE_OK) self->error = strdup(strake_last_error());
  return NULL;
}

bool strake_thread_start(strake_thread *thread, strake_thread_work *work, void *context) {
  *thread = (strake_thread){.work = work, .context = context};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, DEEP_STACK);
  const bool started = strake_create_thread(&thread->id, &attributes, run, thread);
  pthread_attr_destroy(&attributes);
  return started;
}

strake_status strake_thread_finish(strake_thread *thread, strake_status earlier) {
  pthread_join(thread->id, NULL);
  if (earlier == STRAKE_OK && thread->status != STRAKE_OK)
    earlier =
        thread->error ? STRAKE_FAIL(thread->status, "%s", thread->error) : STRAKE_OUT_OF_MEMORY();
  free(thread->error);
  return earlier;
}

/* The main thread's grows up to its limit. */
static size_t measure_stack(void) {
  pthread_attr_t attributes;
  size_t size = SIZE_MAX;
  if (syscall(SYS_gettid) == getpid()) {
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 ? (size_t)limit.rlim_cur : size;
  }
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return size;
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

/* Another thread is not always used: under a library's constructor, its dlopen would never end. */
strake_status strake_run_with_stack(size_t bytes, strake_thread_work *work, void *context) {
  static _Thread_local size_t own_bytes;
  if (!own_bytes) own_bytes = measure_stack();
  if (own_bytes >= bytes) return work(context);
  strake_thread thread;
  if (!strake_thread_start(&thread, work, context))
    return STRAKE_FAIL(STRAKE_ERROR_MEMORY,
                       "this thread's stack is under %zu KiB, and no other would start",
                       bytes >> 10);
  return strake_thread_finish(&thread, STRAKE_OK);
}
