/* Short rows go in batches through one scalar loop, longer ones each through a whole scan's vector
 * loops. The threads divide the rows among them, unless there are too few, and then each row. */
#include "backend/cpu/scan/rows.h"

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
static bool is_short(const strake_scan_setup *setup, size_t length) {
  if (setup->op->wide.radix == 0) return length < 128;
  if (length > 1 << STRAKE_SHORT_ROW_LEVELS) return false;
  return setup->job->user_op || length < 256 * (size_t)__builtin_popcountll(length);
}

static size_t stage_bytes(const row_scan *scan) {
  return strake_aligned((scan->batch_rows * scan->job->row_length + 1) * scan->setup.size);
}

static void scan_batch(const row_scan *scan, size_t row, size_t rows, char *memory) {
  const strake_scan_setup *setup = &scan->setup;
  const size_t size = setup->size, length = scan->job->row_length, first = row * length;
  const size_t count = strake_min(rows * length, setup->job->n - first), whole = count / length;
  char *before = memory + stage_bytes(scan), *after = before + size;
  setup->segment_loops->scan_rows(strake_scan_read(setup, first, count, memory), count, length,
                                  setup->start, after);
  if (whole) strake_scan_write_totals(setup, row, whole, before + length * size, length);
  if (whole < rows) strake_scan_write_totals(setup, row + whole, 1, before + count * size, 1);
  if (setup->job->exclusive)
    strake_cpu_move(before, (int64_t)(length * size), setup->empty, 0, rows, size);
  strake_scan_write(setup, first, count, setup->job->exclusive ? before : after, scan->plan.stream);
}

static void scan_short_rows(const void *context, size_t member, size_t first, size_t count) {
  const row_scan *scan = context;
  for (size_t done = 0; done < count; done += scan->batch_rows)
    scan_batch(scan, first + done, strake_min(scan->batch_rows, count - done),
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
  strake_cpu_parallel_for(&scan->plan, scan->job->segments, scan->plan.call.size,
                          scan->batch_rows ? scan_short_rows : scan_long_rows, scan);
}

static void plan_short_rows(row_scan *scan) {
  scan->batch_rows = strake_max(BATCH_BYTES / scan->plan.call.size, 1);
  scan->member_bytes = 2 * stage_bytes(scan);
  scan->plan.threads = strake_min(scan->plan.threads, scan->job->segments);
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
  if (is_short(&scan.setup, job->row_length))
    plan_short_rows(&scan);
  else
    plan_long_rows(&scan);
  return strake_cpu_run(cpu, scan.plan.threads * scan.pass.threads,
                        scan.plan.threads * scan.member_bytes, run, &scan);
}
