#include "backend/cpu/plan.h"

#include <stdio.h>

#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "tuning/cpu_settings.h"

strake_cpu_plan strake_cpu_plan_call(const strake_cpu_policy *policy, strake_call call, size_t n) {
  size_t bytes;
  if (__builtin_mul_overflow(n, call.item, &bytes)) bytes = SIZE_MAX;
  if (call.size == 0) call.size = bytes;
  const strake_row *row = strake_tuning_find(policy->tuning, &call);
  const size_t worthwhile = strake_min(bytes / row->settings[STRAKE_CPU_THREAD_BYTES], n);
  return (strake_cpu_plan){.call = call,
                           .row = row,
                           .bytes = bytes,
                           .threads = strake_max(strake_min(worthwhile, policy->threads), 1),
                           .tile = row->settings[STRAKE_CPU_TILE],
                           .stream = bytes >= row->settings[STRAKE_CPU_STREAM_FROM],
                           .prefetch = call.algorithm == STRAKE_SCAN &&
                                       bytes >= row->settings[STRAKE_CPU_PREFETCH_FROM]};
}

void strake_cpu_log_plan(const strake_cpu_plan *plan, const char *loops) {
  if (!strake_log_enabled()) return;
  char route[80];
  snprintf(route, sizeof route, "%s,threads:%zu%s%s", loops, plan->threads,
           plan->stream ? ",stream" : "", plan->prefetch ? ",prefetch" : "");
  strake_tuning_log("cpu", &plan->call, plan->row, route);
}
