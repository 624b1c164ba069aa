/* The items are cut into equal parts, whatever the segments. A part stores the results of the
 * segments that lie within it. The pieces of the others are joined afterwards, in order. */
#include "backend/host/locate.h"

#include "backend/cpu/scan/setup.h"
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/threads/task.h"
#include "policy/error.h"

enum { STAGE_BYTES = 8192, MOST_PARTS = 2048, ITEMS_IN_WHOLE_LINES = 64 };

/* The best of some of a segment's items. */
typedef struct piece {
  uint64_t value; /* room for any built-in accumulator */
  size_t at;      /* from item 0 */
  size_t segment;
  bool exists;
} piece;

typedef struct part {
  alignas(STRAKE_CPU_APART) piece continued; /* of a segment that starts in an earlier part */
  piece opened;                              /* of one that ends in a later part */
} part;

typedef struct locator {
  const strake_locate_job *job;
  strake_scan_setup setup;
  strake_cpu_plan plan;
  strake_cpu_extreme_loop *first_extreme;
  size_t segments;
  size_t part_items;
  size_t part_count;
  part *parts;
} locator;

static size_t start_of(const locator *work, size_t segment) {
  return strake_segment_start(&work->job->reduction, work->setup.items, segment);
}

static void join(const locator *work, piece *earlier, const piece *later) {
  if (!earlier->exists || strake_later_wins(work->setup.job, &earlier->value, &later->value))
    *earlier = *later;
}

static piece best_of(const locator *work, size_t segment, size_t first, size_t end) {
  const strake_scan_setup *setup = &work->setup;
  alignas(STRAKE_MAX_TYPE_ALIGN) char stage[STAGE_BYTES];
  piece best = {.at = first, .segment = segment};
  while (first < end) {
    const size_t count =
        setup->stages_input ? strake_min(end - first, STAGE_BYTES / setup->size) : end - first;
    const char *items = strake_scan_read(setup, first, count, stage);
    const size_t place = work->first_extreme(items, count);
    piece next = {.at = first + place, .segment = segment, .exists = true};
    memcpy(&next.value, items + place * setup->size, setup->size);
    join(work, &best, &next);
    first += count;
  }
  return best;
}

static void store(const locator *work, const piece *best, size_t start) {
  const void *total = best->exists ? (const void *)&best->value : work->setup.empty;
  strake_scan_write_totals(&work->setup, best->segment, 1, total, 1);
  strake_store_at(work->job, best->segment, best->at - start);
}

/* The first segment that starts at or after `item`, or else their count. */
static size_t first_segment_from(const locator *work, size_t item) {
  size_t low = 0;
  for (size_t high = work->segments; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (start_of(work, middle) < item)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void run_part(const locator *work, size_t number) {
  const bool is_last = number + 1 == work->part_count;
  const size_t first = number * work->part_items;
  const size_t end = is_last ? work->setup.items : first + work->part_items;
  part *pieces = &work->parts[number];
  size_t segment = first_segment_from(work, first), start = start_of(work, segment);
  pieces->continued =
      segment ? best_of(work, segment - 1, first, strake_min(start, end)) : (piece){0};
  pieces->opened.exists = false;
  const size_t last = is_last ? work->segments : first_segment_from(work, end);
  for (; segment < last; segment++) {
    const size_t next = start_of(work, segment + 1);
    const piece best = best_of(work, segment, start, strake_min(next, end));
    if (next > end)
      pieces->opened = best;
    else
      store(work, &best, start);
    start = next;
  }
}

static void run_parts(const void *work, size_t member, size_t first, size_t count) {
  (void)member;
  for (size_t number = first; number < first + count; number++) run_part(work, number);
}

static void run(void *context, char *memory) {
  locator *work = context;
  work->parts = (part *)memory;
  strake_scan_read_init(&work->setup);
  strake_cpu_parallel_for(&work->plan, work->part_count, work->part_items * work->setup.size,
                          run_parts, work);
  for (size_t number = 0; number < work->part_count; number++) {
    piece best = work->parts[number].opened;
    if (!best.exists) continue;
    for (const part *later = &work->parts[number + 1];
         later < work->parts + work->part_count && later->continued.exists &&
         later->continued.segment == best.segment;
         later++)
      join(work, &best, &later->continued);
    store(work, &best, start_of(work, best.segment));
  }
}

strake_status strake_cpu_locate(strake_policy *policy, const strake_locate_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_scan_job *scan = &job->reduction.scan;
  locator work;
  work.job = job;
  STRAKE_TRY(strake_scan_prepare(&work.setup, cpu, scan, STRAKE_REDUCE));
  const size_t n = work.setup.items = strake_host_limited(policy, scan->n, scan->limit);
  work.plan = strake_scan_plan(&work.setup, cpu, STRAKE_REDUCE, 0, 0);
  work.plan.prefetch = work.plan.in_shares = false;
  strake_cpu_log_plan(&work.plan, cpu->loops->name);
  work.first_extreme = cpu->loops->first_extreme[scan->accumulator][scan->op == STRAKE_OP_MAX];
  work.segments = strake_max(job->reduction.segments, 1);

  const size_t threads = work.plan.threads;
  const size_t tiles = strake_min(strake_divide_up(work.plan.bytes, work.plan.tile), MOST_PARTS);
  const size_t parts = threads == 1 ? 1 : strake_round_up(tiles, threads);
  work.part_items =
      strake_round_up(strake_max(strake_divide_up(n, parts), 1), ITEMS_IN_WHOLE_LINES);
  work.part_count = strake_max(strake_divide_up(n, work.part_items), 1);
  return strake_cpu_run(cpu, threads, parts * sizeof(part), run, &work);
}
