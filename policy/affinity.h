/* The cores that a process may run on. */
#ifndef STRAKE_POLICY_AFFINITY_H
#define STRAKE_POLICY_AFFINITY_H

#include <sched.h>
#include <stdbool.h>
#include <strake/status.h>

/* The kernel refuses a mask with fewer bits than the machine has cores. */
typedef struct strake_cpu_mask {
  cpu_set_t sets[8];
} strake_cpu_mask;

static inline size_t strake_cpu_mask_count(const strake_cpu_mask *mask) {
  return (size_t)CPU_COUNT_S(sizeof mask->sets, mask->sets);
}

/* The job's cores. They are the main thread's, since any other may be pinned for its own reasons;
 * or, if OpenMP has bound that thread, those of all OpenMP's places. */
bool strake_cpu_affinity(strake_cpu_mask *mask);

/* Reads such as "0-3+8". INVALID for a core that is not the job's. The mask lasts as long as the
 * process, and equal ones have one address. */
strake_status strake_cpu_mask_named(const char *list, const strake_cpu_mask **mask);

#endif
