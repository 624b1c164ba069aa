/* The processor, and how much of it this process may use. */
#ifndef STRAKE_POLICY_CORES_H
#define STRAKE_POLICY_CORES_H

#include <stdbool.h>
#include <stddef.h>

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
