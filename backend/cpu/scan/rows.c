/* Short rows go in batches, side by side in a vector's lanes if they can. Longer ones each go
 * through a whole scan's loops. The threads divide the rows among them, unless there are too few,
 * and then each row. */
#include "backend/cpu/scan/rows.h"

#include <string.h>

#include "backend/cpu/scan/tile.h"
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/vector/convert.h"
#include "policy/error.h"
#include "tuning/cpu_settings.h"

enum { BATCH_BYTES = 8 << 10, SHORTEST_STREAMED_ROW = 4096 };

typedef struct row_scan {
  strake_scan_setup setup;
  const strake_segmented_job *job;
  strake_cpu_plan plan;  /* for the loop over the rows */
  strake_tile_pass pass; /* for the first row, unless they are short */
  size_t batch_rows;     /* 0 unless they are short */
  size_t member_bytes;
  char *memory;
} row_scan;

/* A whole scan has a fixed cost for each block of the order, and one in all for integers. */
static bool is_short(const row_scan *scan) {
  const strake_scan_setup *setup = &scan->setup;
  const size_t length = scan->job->row_length, lanes = setup->segment_loops->row_lanes;
  if (length > 1 << STRAKE_SHORT_ROW_LEVELS) return false;
  if (setup->job->user_op) return true;
  if (lanes == 1 || scan->job->segments < lanes * scan->plan.threads / 2) return length < 128;
  const size_t blocks = (size_t)__builtin_popcountll(length);
  if (strake_scan_is_reduction(setup->job)) return length < 2048 * blocks;
  return length < (setup->op->wide.radix ? 1024 * blocks : 256);
}

static size_t stage_bytes(const row_scan *scan) {
  return strake_aligned((scan->batch_rows * scan->job->row_length + 1 + STRAKE_ROW_SPILL) *
                        scan->setup.size);
}

/* Where the loops would read past the input's end, they get a copy. */
static const char *read_batch(const row_scan *scan, size_t first, size_t count, char *stage) {
  const strake_scan_setup *setup = &scan->setup;
  const size_t lanes = setup->segment_loops->row_lanes;
  const size_t reach = strake_round_up(count, lanes * scan->job->row_length) + STRAKE_ROW_SPILL;
  const char *items = strake_scan_read(setup, first, count, stage);
  if (lanes == 1 || items == stage || first + reach <= setup->job->n) return items;
  return memcpy(stage, items, count * setup->size);
}

static void scan_batch(const row_scan *scan, size_t row, size_t rows, char *memory) {
  const strake_scan_setup *setup = &scan->setup;
  const strake_cpu_segment_loops *loops = setup->segment_loops;
  const size_t size = setup->size, length = scan->job->row_length, first = row * length;
  const size_t count = strake_min(rows * length, setup->job->n - first), whole = count / length;
  const char *items = read_batch(scan, first, count, memory);
  char *before = memory + stage_bytes(scan), *after = before + size;
  if (loops->reduce_rows && whole == rows && strake_scan_is_reduction(setup->job)) {
    loops->reduce_rows(items, rows, length, setup->start, before);
    strake_scan_write_totals(setup, row, rows, before, 1);
    return;
  }
  loops->scan_rows(items, count, length, setup->start, after);
  if (whole) strake_scan_write_totals(setup, row, whole, before + length * size, length);
  if (whole < rows) strake_scan_write_totals(setup, row + whole, 1, before + count * size, 1);
  if (setup->job->exclusive)
    strake_cpu_move(before, (int64_t)(length * size), setup->empty, 0, rows, size);
  strake_scan_write(setup, first, count, setup->job->exclusive ? before : after, scan->plan.stream);
}

/* `first` and `count` are in groups of rows, one to a lane. */
static void scan_short_rows(const void *context, size_t member, size_t first, size_t count) {
  const row_scan *scan = context;
  const size_t lanes = scan->setup.segment_loops->row_lanes;
  const size_t end = strake_min((first + count) * lanes, scan->job->segments);
  for (size_t row = first * lanes; row < end; row += scan->batch_rows)
    scan_batch(scan, row, strake_min(scan->batch_rows, end - row),
               scan->memory + member * scan->member_bytes);
}

static void scan_long_rows(const void *context, size_t member, size_t first, size_t count) {
  const row_scan *scan = context;
  const size_t length = scan->job->row_length;
  for (size_t row = first; row < first + count; row++) {
    strake_tile_pass pass = scan->pass;
    pass.first = row * length;
    pass.end = strake_min(pass.first + length, scan->setup.job->n);
    /* Only the last row can be too short to give every thread a tile. */
    pass.threads =
        strake_min(pass.threads, strake_divide_up(pass.end - pass.first, pass.tile_items));
    strake_scan_range(&pass, row, scan->memory + member * scan->member_bytes);
  }
  if (scan->pass.stream) strake_end_streaming();
}

static void run(void *context, char *memory) {
  row_scan *scan = context;
  scan->memory = memory;
  strake_scan_read_init(&scan->setup);
  const size_t group = scan->batch_rows ? scan->setup.segment_loops->row_lanes : 1;
  strake_cpu_parallel_for(&scan->plan, strake_divide_up(scan->job->segments, group),
                          group * scan->plan.call.size,
                          scan->batch_rows ? scan_short_rows : scan_long_rows, scan);
}

static void plan_short_rows(row_scan *scan) {
  const size_t lanes = scan->setup.segment_loops->row_lanes;
  scan->batch_rows = strake_round_up(strake_max(BATCH_BYTES / scan->plan.call.size, 1), lanes);
  scan->member_bytes = 2 * stage_bytes(scan);
  scan->plan.threads = strake_min(scan->plan.threads, strake_divide_up(scan->job->segments, lanes));
  scan->plan.prefetch = scan->plan.in_shares = false;
  strake_scan_log_plan(&scan->setup, &scan->plan);
}

static void plan_long_rows(row_scan *scan) {
  strake_cpu_plan each = scan->plan;
  const size_t rows = scan->job->segments, bytes = each.call.size;
  const size_t turns = strake_divide_up(rows, each.threads);
  const size_t in_one =
      strake_min(bytes / each.row->settings[STRAKE_CPU_THREAD_BYTES], each.threads);
  /* Threads that share a row do about three quarters as much as those with rows of their own. */
  const bool shares_rows = 3 * in_one * turns > 4 * rows;
  each.threads = shares_rows ? in_one : 1;
  each.stream = each.stream && bytes >= SHORTEST_STREAMED_ROW;
  scan->pass = strake_scan_pass(&scan->setup, &each, scan->job->row_length);
  scan->batch_rows = 0;
  scan->member_bytes = strake_tile_pass_bytes(&scan->pass);
  scan->plan.threads = shares_rows ? 1 : strake_min(scan->plan.threads, rows);
  each.threads *= scan->plan.threads;
  strake_scan_log_plan(&scan->setup, &each);
}

strake_status strake_cpu_scan_rows(const strake_cpu_policy *cpu, const strake_segmented_job *job) {
  row_scan scan = {.job = job, .pass = {.threads = 1}};
  STRAKE_TRY(strake_scan_prepare(&scan.setup, cpu, &job->scan, STRAKE_SCAN_ROWS));
  scan.plan =
      strake_scan_plan(&scan.setup, cpu, STRAKE_SCAN_ROWS, job->row_length * scan.setup.size, 0);
  if (is_short(&scan))
    plan_short_rows(&scan);
  else
    plan_long_rows(&scan);
  return strake_cpu_run(cpu, scan.plan.threads * scan.pass.threads,
                        scan.plan.threads * scan.member_bytes, run, &scan);
}
