/* Each member starts on a share of its own, so that repeated calls find their data in the same
 * core's cache, and then takes tiles from the shares of those who are behind. */
#include "backend/cpu/parallel_for.h"

#include <stdalign.h>
#include <stdatomic.h>

#include "backend/cpu/pool.h"
#include "policy/arithmetic.h"

enum { MAX_SHARES = 64, ITEMS_IN_WHOLE_LINES = 64 };

typedef struct share {
  alignas(STRAKE_CPU_APART) atomic_size_t next;
  size_t end;
} share;

typedef struct loop {
  strake_cpu_body *body;
  const void *context;
  size_t tile;
  size_t share_count;
  share shares[MAX_SHARES];
} loop;

/* False if nothing was left. */
static bool drain(const loop *work, share *from) {
  bool took_any = false;
  while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
    const size_t first = atomic_fetch_add_explicit(&from->next, work->tile, memory_order_relaxed);
    if (first >= from->end) break;
    work->body(work->context, first, strake_min(work->tile, from->end - first));
    took_any = true;
  }
  return took_any;
}

/* Looking at a share costs a cache miss, so only member 0 looks past one that is finished. */
static void take_part(void *context, size_t member) {
  loop *work = context;
  for (size_t i = 0; i < work->share_count; i++)
    if (!drain(work, &work->shares[(member + i) % work->share_count]) && member > 0 && i > 0) break;
}

void strake_cpu_parallel_for(const strake_cpu_plan *plan, size_t n, size_t item,
                             strake_cpu_body *body, const void *context) {
  if (plan->threads == 1) {
    body(context, 0, n);
    return;
  }
  loop work;
  work.body = body;
  work.context = context;
  work.tile = strake_floor_power_of_two(plan->tile / item);
  work.share_count = strake_min(plan->threads, MAX_SHARES);
  size_t length = strake_divide_up(n, work.share_count);
  if (length > 16 * (size_t)ITEMS_IN_WHOLE_LINES)
    length = strake_round_up(length, ITEMS_IN_WHOLE_LINES);
  for (size_t i = 0; i < work.share_count; i++) {
    atomic_init(&work.shares[i].next, i * length);
    work.shares[i].end = strake_min((i + 1) * length, n);
  }
  strake_cpu_pool_run(plan->threads, take_part, &work);
}
