/* What the pool's threads run, and the limits that the pool and its board share. */
#ifndef STRAKE_CPU_TASK_H
#define STRAKE_CPU_TASK_H

#include <stddef.h>

enum {
  STRAKE_CPU_MAX_THREADS = 1024,
  STRAKE_CPU_APART =
      128 /* bytes between what different threads write: lines are fetched in pairs */
};

typedef void strake_cpu_task(void *context, size_t member);

#endif
