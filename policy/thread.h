/* Threads that end before a call returns. They have a deep stack, and take none of the program's
 * signals. */
#ifndef STRAKE_POLICY_THREAD_H
#define STRAKE_POLICY_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <strake/status.h>

typedef strake_status strake_thread_work(void *context);

typedef struct strake_thread {
  pthread_t id;
  strake_thread_work *work;
  void *context;
  strake_status status;
  char *error;
} strake_thread;

bool strake_thread_start(strake_thread *thread, strake_thread_work *work, void *context);

/* Waits, and passes on the work's status and error, unless `earlier` is a failure. */
strake_status strake_thread_finish(strake_thread *thread, strake_status earlier);

enum { STRAKE_COMPILER_STACK = 2 << 20 };

/* On the caller's thread, unless its stack has fewer bytes than that. */
strake_status strake_run_with_stack(size_t bytes, strake_thread_work *work, void *context);

/* For any thread of the library's. It blocks every signal but those of faults, which would
 * otherwise bypass the program's handlers and kill it. */
bool strake_create_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                          void *context);

#endif
