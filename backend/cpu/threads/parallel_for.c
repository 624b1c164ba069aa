/* Each member starts on a share of its own, so that repeated calls find their data in the same
 * core's cache, and then takes tiles from the shares of those who are behind. */
#include "backend/cpu/threads/parallel_for.h"

#include <stdalign.h>
#include <stdatomic.h>

#include "backend/cpu/threads/pool.h"
#include "backend/cpu/threads/waiting.h"
#include "policy/arithmetic.h"

enum { MAX_SHARES = 64, ITEMS_IN_WHOLE_LINES = 64, TILES_WORTH_A_SEARCH = 4 };

typedef struct share {
  alignas(STRAKE_CPU_APART) atomic_size_t taken; /* items */
} share;

typedef struct loop {
  strake_cpu_body *body;
  const void *context;
  size_t n;
  size_t tile;
  size_t share_length;
  size_t share_count;
  share shares[MAX_SHARES];
} loop;

static size_t length_of(const loop *work, size_t number) {
  const size_t first = number * work->share_length;
  return first < work->n ? strake_min(work->share_length, work->n - first) : 0;
}

static size_t take_tile(loop *work, size_t number) {
  return atomic_fetch_add_explicit(&work->shares[number].taken, work->tile, memory_order_relaxed);
}

static size_t taken_from(loop *work, size_t number) {
  return atomic_load_explicit(&work->shares[number].taken, memory_order_relaxed);
}

static void drain(loop *work, size_t number, size_t member) {
  const size_t length = length_of(work, number);
  for (size_t done = take_tile(work, number); done < length; done = take_tile(work, number)) {
    work->body(work->context, member, number * work->share_length + done,
               strake_min(work->tile, length - done));
    if (length - done <= work->tile) break;
  }
}

static void help_others(loop *work, size_t member) {
  /* Each is in another core's cache, and this lets the misses overlap. */
  for (size_t i = 0; i < work->share_count; i++) __builtin_prefetch(&work->shares[i]);
  strake_cpu_wait patience = {0};
  for (size_t i = 1; i < work->share_count; i++) {
    const size_t number = (member + i) % work->share_count, length = length_of(work, number);
    /* An owner that is only a little late is worth waiting for, since its cache has the data. */
    while (length && taken_from(work, number) == 0 && strake_cpu_linger(&patience)) continue;
    if (taken_from(work, number) < length) drain(work, number, member);
  }
}

/* Member 0 must see to every share. For the others, a search pays only if shares are long. */
static void take_part(void *context, size_t member) {
  loop *work = context;
  __builtin_prefetch(work->context);
  drain(work, member % MAX_SHARES, member);
  if (member == 0 || work->share_length / TILES_WORTH_A_SEARCH >= work->tile)
    help_others(work, member);
}

void strake_cpu_parallel_for(const strake_cpu_plan *plan, size_t n, size_t item,
                             strake_cpu_body *body, const void *context) {
  if (plan->threads == 1) {
    body(context, 0, 0, n);
    return;
  }
  loop work;
  work.body = body;
  work.context = context;
  work.n = n;
  work.tile = strake_floor_power_of_two(plan->tile / item);
  work.share_count = strake_min(plan->threads, MAX_SHARES);
  work.share_length = strake_divide_up(n, work.share_count);
  if (work.share_length > 16 * (size_t)ITEMS_IN_WHOLE_LINES)
    work.share_length = strake_round_up(work.share_length, ITEMS_IN_WHOLE_LINES);
  for (size_t i = 0; i < work.share_count; i++) atomic_init(&work.shares[i].taken, 0);
  strake_cpu_pool_run(plan->threads, take_part, &work);
}
