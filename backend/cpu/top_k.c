/* One pass, in which a vector loop passes over the keys that cannot beat the best so far. Long
 * segments are first cut into parts for the threads, and then choose among their parts' best. */
#include "backend/host/top_k.h"

#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/threads/task.h"
#include "backend/cpu/vector/by_size.h"
#include "backend/cpu/vector/loops.h"

/* Batches grow, since the bound tightens fast at first. */
enum { LEAST_BATCH = 64, MOST_BATCH = 2048, STRIDED_BATCH = 256, LEAST_PART_PER_K = 16 };
/* A shorter part spends most of its time on keeping its best, and is cheap to read again. */
enum { SHORT_PART_BYTES = 128 << 10 };

typedef struct selection {
  const strake_top_k_job *job;
  strake_cpu_plan plan;
  strake_key_codes codes;
  strake_cpu_top_k_loops loops;
  size_t key_size;
  /* A segment has a part for each whole `part_items`, if that makes two or more. Its parts then
   * take the numbers from first / part_items, which no other segment's do. */
  size_t part_items, parts;
  size_t part_k;     /* how many winners a part keeps */
  size_t room_bytes; /* for each thread */
  char *rooms;
  strake_ranked *winners;
} selection;

STRAKE_INLINE void offer_listed(const strake_key_codes *codes, const char *keys,
                                const uint16_t *list, size_t count, size_t position,
                                strake_best_items *best, size_t size) {
  for (size_t j = 0; j < count; j++)
    strake_best_offer(best,
                      strake_rank_item(codes, keys + list[j] * size, size, position + list[j]));
}

STRAKE_INLINE void pack_keys(char *to, const char *from, int64_t stride, size_t count,
                             size_t size) {
  for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + (int64_t)i * stride, size);
}

/* Offers positions [first, end) of the segment that starts at item `origin`, and returns where it
 * stopped. That is early if far more keys beat the bound than would in a random order. */
static __attribute__((noinline)) size_t offer_unless_rising(const selection *run, size_t origin,
                                                            size_t first, size_t end,
                                                            strake_best_items *best) {
  const size_t from = first;
  const strake_view view = run->job->keys;
  const bool is_strided = view.kind == STRAKE_VIEW_STRIDED;
  uint16_t list[MOST_BATCH];
  char packed[STRIDED_BATCH * sizeof(uint64_t)];
  for (size_t batch = LEAST_BATCH; first < end;) {
    const size_t count = strake_min(batch, end - first);
    const bool ties_lose = best->bound.position < first;
    if (ties_lose && best->bound.rank == 0) break;
    const uint64_t cutoff =
        ties_lose ? best->bound.rank - 1 : strake_last_tied_code(&run->codes, best->bound.rank);
    const char *keys = strake_view_item(view, origin + first);
    if (is_strided) {
      STRAKE_BY_SIZE(run->key_size, pack_keys, packed, keys, view.stride, count)
      keys = packed;
    }
    const size_t found = run->loops.contenders(&run->codes, keys, count, cutoff, list);
    STRAKE_BY_SIZE(run->key_size, offer_listed, &run->codes, keys, list, found, first, best)
    if (found > 8 && found * (first - from) > 4 * strake_best_room(best->k) * count)
      return first + count;
    first += count;
    batch = strake_min(2 * batch, is_strided ? STRIDED_BATCH : MOST_BATCH);
  }
  return end;
}

/* Where keys rise, each is the best so far. So the later half of the rest then goes first. */
static void offer_range(const selection *run, size_t origin, size_t first, size_t end,
                        strake_best_items *best) {
  while ((first = offer_unless_rising(run, origin, first, end, best)) < end) {
    const size_t middle = first + (end - first) / 2;
    offer_range(run, origin, middle, end, best);
    end = middle;
  }
}

/* Without a bound to start from, most of a short range would be offered. */
static void find_first_bound(const selection *run, size_t first, size_t count,
                             strake_best_items *best) {
  const strake_view keys = run->job->keys;
  if (keys.kind == STRAKE_VIEW_STRIDED || best->k > STRAKE_TOP_K_LANES ||
      count < STRAKE_TOP_K_LANES)
    return;
  const uint64_t code = run->loops.bound(&run->codes, strake_view_item(keys, first),
                                         strake_min(count, MOST_BATCH), best->k);
  best->bound.rank = strake_first_tied_code(&run->codes, code);
}

/* The end goes first, which gives an ascending range its bound at once. */
static void offer_all(const selection *run, size_t origin, size_t first, size_t end,
                      strake_best_items *best) {
  find_first_bound(run, origin + first, end - first, best);
  const size_t tail = strake_max(strake_best_room(best->k), LEAST_BATCH);
  if (end - first > 2 * tail) {
    offer_range(run, origin, end - tail, end, best);
    end -= tail;
  }
  offer_range(run, origin, first, end, best);
}

static strake_best_items start(const selection *run, size_t member, size_t k) {
  return strake_no_best_items(k, (strake_ranked *)(void *)(run->rooms + member * run->room_bytes));
}

static size_t parts_of(const selection *run, strake_span span) {
  return run->parts && span.length >= 2 * run->part_items ? span.length / run->part_items : 0;
}

static strake_span span_around(const strake_top_k_job *job, size_t item) {
  size_t segment = 0;
  for (size_t end = job->segments; end - segment > 1;) {
    const size_t middle = segment + (end - segment) / 2;
    *(strake_top_k_span(job, middle).first <= item ? &segment : &end) = middle;
  }
  return strake_top_k_span(job, segment);
}

static void select_in_parts(const void *context, size_t member, size_t first, size_t count) {
  const selection *run = context;
  const size_t k = run->part_k;
  for (size_t part = first; part < first + count; part++) {
    const strake_span span = span_around(run->job, (part + 1) * run->part_items - 1);
    const size_t parts = parts_of(run, span), j = part - span.first / run->part_items;
    strake_ranked *winners = run->winners + part * k;
    if (j >= parts) {
      /* Only wrong offsets lead a segment here. */
      memset(winners, 0xFF, k * sizeof *winners);
      continue;
    }
    const size_t each = span.length / parts;
    strake_best_items best = start(run, member, k);
    offer_all(run, span.first, j * each, j + 1 < parts ? (j + 1) * each : span.length, &best);
    strake_best_prune(&best);
    strake_select_ranked(best.items, k, strake_divide_up(run->job->k, parts) - 1);
    memcpy(winners, best.items, k * sizeof *winners);
  }
}

/* Each part's winners start with its even share of k. Those are k in all, so the worst of them
 * bounds the rest, and the one thread that chooses has few to look at. */
static void offer_winners(const strake_ranked *winners, size_t parts, size_t k, size_t length,
                          strake_best_items *best) {
  const size_t last = strake_divide_up(best->k, parts) - 1;
  strake_ranked worst = winners[last];
  for (size_t part = 1; part < parts; part++)
    if (strake_is_better(worst, winners[part * k + last])) worst = winners[part * k + last];
  best->bound = (strake_ranked){worst.rank, worst.position + 1};
  for (size_t i = 0; i < parts * k; i++)
    if (winners[i].position < length) strake_best_offer(best, winners[i]);
}

static void select_in_segments(const void *context, size_t member, size_t first, size_t count) {
  const selection *run = context;
  const size_t k = run->job->k;
  for (size_t segment = first; segment < first + count; segment++) {
    const strake_span span = strake_top_k_span(run->job, segment);
    const size_t parts = parts_of(run, span);
    strake_best_items best = start(run, member, k);
    if (parts)
      offer_winners(run->winners + span.first / run->part_items * k, parts, k, span.length, &best);
    else
      offer_all(run, span.first, 0, span.length, &best);
    strake_store_best(run->job, segment, span, &best);
  }
}

/* Seldom does one of many short parts hold much more than its share of a lone segment's best, so
 * each first keeps only a few. Returns false if one that was dropped could be among the best. */
static bool select_from_few(selection *run) {
  const strake_top_k_job *job = run->job;
  const strake_span span = strake_top_k_span(job, 0);
  const size_t few = STRAKE_FEW_BEST;
  if (job->segments != 1 || span.length != job->n || job->k <= few ||
      3 * job->k > run->parts * few || run->part_items * run->key_size > SHORT_PART_BYTES)
    return false;
  run->part_k = few;
  strake_cpu_parallel_for(&run->plan, run->parts, run->plan.tile, select_in_parts, run);
  strake_best_items best = start(run, 0, job->k);
  offer_winners(run->winners, run->parts, few, span.length, &best);
  strake_best_prune(&best);
  for (size_t part = 0; part < run->parts; part++) {
    bool has_loser = false;
    for (size_t j = 0; j < few; j++)
      has_loser |= !strake_is_better(run->winners[part * few + j], best.bound);
    if (!has_loser) return false;
  }
  strake_store_best(job, 0, span, &best);
  return true;
}

static void select_all(void *context, char *memory) {
  selection *run = context;
  const strake_top_k_job *job = run->job;
  run->rooms = memory;
  run->winners = (strake_ranked *)(void *)(memory + run->plan.threads * run->room_bytes);
  if (select_from_few(run)) return;
  run->part_k = job->k;
  if (run->parts)
    strake_cpu_parallel_for(&run->plan, run->parts, run->plan.tile, select_in_parts, run);
  strake_cpu_plan plan = run->plan;
  plan.threads = strake_min(plan.threads, job->segments);
  strake_cpu_parallel_for(&plan, job->segments, plan.bytes / job->segments + 1, select_in_segments,
                          run);
}

/* Each part starts with no bound, so there are no more of them than the threads need. */
static void cut_into_parts(selection *run) {
  const strake_top_k_job *job = run->job;
  const size_t threads = run->plan.threads, wanted = job->segments > 1 ? 4 * threads : threads;
  run->part_items = strake_max(job->n / wanted, LEAST_PART_PER_K * job->k);
  const size_t longest = job->row_length ? job->row_length : job->n;
  run->parts = threads > 1 && longest >= 2 * run->part_items ? job->n / run->part_items : 0;
}

static void store_chosen(const void *job, size_t member, size_t first, size_t count) {
  (void)member;
  strake_store_chosen(job, first, count);
}

strake_status strake_cpu_top_k(strake_policy *policy, const strake_top_k_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  strake_top_k_job limited = *job;
  limited.n = strake_host_limited(policy, limited.n, limited.limit);
  const size_t size = strake_type_size(limited.keys.type);
  const size_t items = limited.chosen.kind ? limited.segments * limited.k : limited.n;
  const strake_tuning_key key = {
      .algorithm = STRAKE_TOP_K, .item = size, .type = strake_type_name(limited.keys.type)};
  selection run = {.job = &limited,
                   .plan = strake_cpu_plan_call(cpu, key, items, 0),
                   .codes = strake_key_codes_of(&limited),
                   .loops = cpu->loops->top_k[__builtin_ctzll(size)],
                   .key_size = size};
  strake_cpu_log_plan(&run.plan, cpu->loops->name);
  if (limited.chosen.kind) {
    if (!strake_cpu_only_warms_up(cpu, run.plan.threads))
      strake_cpu_parallel_for(&run.plan, items, size, store_chosen, &limited);
    return STRAKE_OK;
  }
  cut_into_parts(&run);
  run.room_bytes =
      strake_round_up(strake_best_room(limited.k) * sizeof(strake_ranked), STRAKE_CPU_APART);
  return strake_cpu_run(
      cpu, run.plan.threads,
      run.plan.threads * run.room_bytes + run.parts * limited.k * sizeof(strake_ranked), select_all,
      &run);
}
