/* Searches in rounds that grow, so that all threads work near the front, and what is read past the
 * match is a fraction of what was read before it. */
#include "backend/host/find.h"

#include <stdalign.h>
#include <stdatomic.h>

#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/threads/task.h"
#include "policy/error.h"
#include "policy/float_mode.h"

/* The caller looks this far alone, in about the time that it takes to wake the others. */
enum { PROBE_BYTES = 64 << 10, FIRST_ROUND_TILES = 4 };

typedef struct search {
  strake_find_loop *loop;
  const strake_view *in;
  size_t first; /* of the round */
  alignas(STRAKE_CPU_APART) atomic_size_t match;
} search;

static void search_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  search *round = (search *)context;
  first += round->first;
  size_t least = atomic_load_explicit(&round->match, memory_order_relaxed);
  if (least < first) return;
  const size_t match = round->loop(round->in, first, first + count);
  while (match < first + count && match < least &&
         !atomic_compare_exchange_weak(&round->match, &least, match))
    continue;
}

static size_t first_match(const strake_cpu_plan *plan, strake_find_loop *loop,
                          const strake_view *in, size_t n) {
  const size_t item = plan->call.item;
  const size_t probed = plan->threads == 1 ? n : strake_min(PROBE_BYTES / item, n);
  const size_t match = loop(in, 0, probed);
  if (match < probed) return match;
  const size_t shortest = strake_divide_up(FIRST_ROUND_TILES * plan->threads * plan->tile, item);
  search round = {.loop = loop, .in = in, .first = probed, .match = n};
  while (round.first < atomic_load(&round.match)) {
    const size_t left = n - round.first, wanted = strake_max(shortest, round.first / 2);
    const size_t count = left < wanted + wanted / 2 ? left : wanted;
    strake_cpu_parallel_for(plan, count, item, search_range, &round);
    round.first += count;
  }
  return atomic_load(&round.match);
}

strake_status strake_cpu_find(strake_policy *policy, const strake_find_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_transform_job *items = &job->items;
  const size_t n = strake_host_limited(policy, items->n, items->limit);
  size_t widest = 0;
  for (size_t k = 0; k < items->inputs; k++)
    widest = strake_max(widest, strake_cpu_footprint(&items->in[k], 1));
  const strake_tuning_key key = {.algorithm = STRAKE_FIND,
                                 .item = widest ? widest : sizeof(uint64_t),
                                 .type = strake_type_name(items->in[0].type),
                                 .op = items->when};
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, key, n, 0);
  plan.stream = plan.prefetch = plan.in_shares = false;
  strake_find_loop *loop;
  STRAKE_TRY(strake_find_loop_of(policy, items, &loop));
  strake_cpu_log_plan(&plan, items->when ? "compiled" : "baseline");

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  const uint64_t at = first_match(&plan, loop, items->in, n);
  strake_leave_default_float_mode(callers_mode);
  strake_scalar_convert(job->at.type, job->at.data, STRAKE_U64, &at);
  return STRAKE_OK;
}
