/* What a call's tuning row comes to. */
#ifndef STRAKE_CPU_PLAN_H
#define STRAKE_CPU_PLAN_H

#include "backend/cpu/policy.h"

typedef struct strake_cpu_plan {
  strake_tuning_key call;
  const strake_row *row;
  size_t bytes; /* in all the items */
  size_t threads;
  size_t tile; /* bytes */
  bool stream; /* with non-temporal stores */
  bool prefetch;
  bool in_shares; /* in a pass of tiles: not by ticket */
} strake_cpu_plan;

/* For a call on `n` items, which touches `footprint` bytes of memory for each. A call.size of 0
 * stands for n times call.item. */
strake_cpu_plan strake_cpu_plan_call(const strake_cpu_policy *policy, strake_tuning_key call,
                                     size_t n, size_t footprint);

/* The bytes in one item of each view that is in memory. */
size_t strake_cpu_footprint(const strake_view *views, size_t count);

/* Whether an output is also an input. */
bool strake_cpu_is_in_place(const strake_transform_job *job);

/* Call it once the algorithm has struck out what it cannot do. */
void strake_cpu_log_plan(const strake_cpu_plan *plan, const char *loops);

#endif
