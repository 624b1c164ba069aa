#include "backend/cpu/plan.h"

#include <stdio.h>

#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/types.h"
#include "tuning/cpu_settings.h"

static size_t saturating_product(size_t a, size_t b) {
  size_t product;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static size_t percent_of(size_t bytes, size_t percent) {
  return saturating_product(bytes / 100, percent);
}

strake_cpu_plan strake_cpu_plan_call(const strake_cpu_policy *policy, strake_tuning_key call,
                                     size_t n, size_t footprint) {
  const size_t bytes = saturating_product(n, call.item);
  if (call.size == 0) call.size = bytes;
  const strake_row *row = strake_tuning_find(policy->tuning, &call);
  const size_t worthwhile = strake_min(bytes / row->settings[STRAKE_CPU_THREAD_BYTES], n);
  const size_t threads = strake_max(strake_min(worthwhile, policy->threads), 1);
  const size_t touched = saturating_product(n, footprint);
  const size_t own_caches = threads * policy->caches.per_core;
  const strake_cpu_thresholds from = strake_cpu_thresholds_of(row);
  return (strake_cpu_plan){
      .call = call,
      .row = row,
      .bytes = bytes,
      .threads = threads,
      .tile = row->settings[STRAKE_CPU_TILE],
      /* An output that is still in the cache afterwards is worth more than what streaming saves. */
      .stream = touched >= percent_of(policy->caches.shared + own_caches, from.stream),
      .prefetch = bytes >= from.prefetch,
      /* Two threads seldom contend for a ticket, and gain more from evening out their speeds. */
      .in_shares = threads > 2 && touched < percent_of(own_caches, from.tickets)};
}

bool strake_cpu_is_in_place(const strake_transform_job *job) {
  for (size_t k = 0; k < job->outputs; k++)
    for (size_t i = 0; i < job->inputs; i++)
      if (job->in[i].data == job->out[k].data) return true;
  return false;
}

size_t strake_cpu_footprint(const strake_view *views, size_t count) {
  size_t bytes = 0;
  for (size_t k = 0; k < count; k++)
    bytes += strake_view_in_memory(views[k]) ? strake_type_size(views[k].type) : 0;
  return bytes;
}

void strake_cpu_log_plan(const strake_cpu_plan *plan, const char *loops) {
  if (!strake_log_enabled()) return;
  char route[80];
  snprintf(route, sizeof route, "%s,threads:%zu%s%s%s", loops, plan->threads,
           plan->stream ? ",stream" : "", plan->prefetch ? ",prefetch" : "",
           plan->in_shares ? ",shares" : "");
  strake_tuning_log("cpu", &plan->call, plan->row, route);
}
