/* The process's one thread pool. It starts workers when a call first needs them, starts afresh in a
 * forked child, and stops when the library is unloaded. */
#ifndef STRAKE_CPU_POOL_H
#define STRAKE_CPU_POOL_H

#include "backend/cpu/threads/task.h"
#include "policy/affinity.h"

/* Has workers run this thread's later tasks on those cores, from strake_cpu_mask_named; or with
 * NULL, on the job's. */
void strake_cpu_pool_confine(const strake_cpu_mask *cores);

/* Runs `task` as member 0 on this thread, and at most once as each other member below `threads` on
 * a worker. A worker that is busy or late never joins, so member 0 must not return while there is
 * work that nobody has taken. Returns when every member that joined has. */
void strake_cpu_pool_run(size_t threads, strake_cpu_task *task, void *context);

#endif
