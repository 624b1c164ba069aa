/* The processor, and how much of it this process may use. */
#ifndef STRAKE_POLICY_CORES_H
#define STRAKE_POLICY_CORES_H

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

/* The kernel refuses a mask with fewer bits than the machine has cores. */
typedef struct strake_cpu_mask {
  cpu_set_t sets[8];
} strake_cpu_mask;

/* The main thread's affinity, since any other thread may be pinned for its own reasons. */
bool strake_cpu_affinity(strake_cpu_mask *mask);

/* The tightest CPU quota, in cores rounded up, of the groups listed in `groups_file` and of their
 * ancestors, as mounted under `mount`. SIZE_MAX if there is none. */
size_t strake_cpu_quota(const char *groups_file, const char *mount);

/* What the affinity and the quota allow; at least 1. */
size_t strake_cpu_cores(void);

/* In bytes. */
typedef struct strake_cpu_caches {
  size_t per_core; /* the second level */
  size_t shared;   /* as much of the third level as one process can count on */
} strake_cpu_caches;

strake_cpu_caches strake_cpu_cache_sizes(void);

/* The processor's model, for a tuning row's on="...". */
void strake_cpu_name(char *name, size_t size);

#endif
