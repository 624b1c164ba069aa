/* The threaded, vectorised host backend. */
#ifndef STRAKE_CPU_POLICY_H
#define STRAKE_CPU_POLICY_H

#include <strake/backend.h>

#include "backend/host/counts.h"
#include "policy/affinity.h"
#include "policy/cores.h"
#include "tuning/lookup.h"
#include "tuning/tunable.h"

typedef struct strake_cpu_policy {
  strake_host_policy host;
  size_t threads;
  const strake_cpu_mask *cores; /* NULL: the job's */
  strake_cpu_caches caches;
  const struct strake_cpu_loops *loops;
  const struct strake_cpu_loops *integer_scan_loops;
  strake_tuning *tuning;
} strake_cpu_policy;

extern const strake_backend strake_cpu_backend;
extern const strake_tunable strake_cpu_tunable;

/* Makes a cpu policy go by `tuning`, which it retains. No call may be running on the policy. */
strake_status strake_cpu_retune(strake_policy *policy, strake_tuning *tuning);

/* True for a warm-up policy, after starting the workers for a call on `threads` threads. Each slot
 * asks once it has its kernel and scratch, and then does no work. This also tells the pool
 * the policy's cores. */
bool strake_cpu_only_warms_up(const strake_cpu_policy *policy, size_t threads);

/* Calls `work` with `bytes` of scratch, in the default floating-point mode, and then ends this
 * thread's streaming. A warm-up policy only gets the scratch and the threads ready. */
typedef void strake_cpu_work(void *context, char *memory);
strake_status strake_cpu_run(const strake_cpu_policy *policy, size_t threads, size_t bytes,
                             strake_cpu_work *work, void *context);

/* The vtable's slots. */
strake_status strake_cpu_copy(strake_policy *policy, void *to, const void *from, size_t bytes);
strake_status strake_cpu_fill(strake_policy *policy, const strake_fill_job *job);
strake_status strake_cpu_transform(strake_policy *policy, const strake_transform_job *job);
strake_status strake_cpu_segmented_transform(strake_policy *policy,
                                             const strake_segmented_transform_job *job);
strake_status strake_cpu_scan(strake_policy *policy, const strake_scan_job *given);
strake_status strake_cpu_segmented_scan(strake_policy *policy, const strake_segmented_job *given);
strake_status strake_cpu_reduce_by_key(strake_policy *policy, const strake_reduce_by_key_job *job);
strake_status strake_cpu_locate(strake_policy *policy, const strake_locate_job *job);
strake_status strake_cpu_top_k(strake_policy *policy, const strake_top_k_job *job);
strake_status strake_cpu_find(strake_policy *policy, const strake_find_job *job);
strake_status strake_cpu_merge(strake_policy *policy, const strake_merge_job *job);
strake_status strake_cpu_search(strake_policy *policy, const strake_search_job *job);
strake_status strake_cpu_copy_if(strake_policy *policy, const strake_copy_if_job *job);
strake_status strake_cpu_select(strake_policy *policy, const strake_select_job *job);
strake_status strake_cpu_segmented_sort(strake_policy *policy,
                                        const strake_segmented_sort_job *given);
strake_status strake_cpu_sort(strake_policy *policy, const strake_sort_job *job);
strake_status strake_cpu_adjacent_difference(strake_policy *policy,
                                             const strake_adjacent_difference_job *job);
strake_status strake_cpu_histogram(strake_policy *policy, const strake_histogram_job *job);
strake_status strake_cpu_gather(strake_policy *policy, const strake_gather_job *job);

#endif
