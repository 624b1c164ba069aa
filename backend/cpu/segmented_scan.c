#include "backend/cpu/scan/offsets.h"
#include "backend/cpu/scan/rows.h"
#include "backend/cpu/scan/segment_tile.h"
#include "backend/cpu/threads/parallel_for.h"
#include "policy/error.h"

typedef struct segmented_scan {
  strake_scan_setup scan;
  strake_segment_setup setup;
  strake_tile_pass pass;
  strake_cpu_plan plan_for_totals;
  atomic_bool has_empty_runs;
} segmented_scan;

static void store_empty_totals(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const strake_segment_setup *setup = context;
  strake_store_empty_totals(setup->scan, setup->job, first, count);
}

static void run(void *context, char *memory) {
  segmented_scan *self = context;
  const strake_segmented_job *job = self->setup.job;
  strake_scan_read_init(&self->scan);
  /* The blocks of the items before the pass keep their places. A head follows, so their totals are
   * never combined. */
  strake_prefix_stack stack = {.op = self->scan.op,
                               .head_at = self->scan.size,
                               .depth = (size_t)__builtin_popcountll(self->pass.first),
                               .items = self->pass.first};
  strake_tile_pass_run(&self->pass, &stack, NULL, memory);
  if (job->scan.total.kind && (job->scan.n == 0 || atomic_load(&self->has_empty_runs)))
    strake_cpu_parallel_for(&self->plan_for_totals, job->segments, self->scan.size,
                            store_empty_totals, &self->setup);
}

/* Ends the job at its last offset, and returns its first. Whatever they hold, both are in range. */
static size_t narrow_to_offsets(strake_segmented_job *job) {
  const size_t begin = strake_host_offset(job, 0);
  const size_t end = strake_min(strake_host_offset(job, job->segments), job->scan.n);
  job->scan.n = begin < end ? end : 0;
  return begin < end ? begin : 0;
}

strake_status strake_cpu_segmented_scan(strake_policy *policy, const strake_segmented_job *given) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  if (given->row_length) return strake_cpu_scan_rows(cpu, given);
  strake_segmented_job job = *given;
  job.scan.n = strake_host_limited(policy, job.scan.n, job.scan.limit);
  const size_t begin = job.offsets.kind && !cpu->host.is_warm_up ? narrow_to_offsets(&job) : 0;

  segmented_scan self = {
      .setup = {
          .job = &job, .scan = &self.scan, .has_empty_runs = &self.has_empty_runs, .begin = begin}};
  if (job.keys.kind)
    STRAKE_TRY(
        strake_heads_of_segments(policy, &job, cpu->loops->mark_integer_heads, &self.setup.finder));
  STRAKE_TRY(strake_scan_prepare(&self.scan, cpu, &job.scan, STRAKE_SCAN_SEGMENTS));
  self.scan.items -= begin;
  strake_cpu_plan plan = strake_scan_plan(&self.scan, cpu, STRAKE_SCAN_SEGMENTS, 0,
                                          strake_cpu_footprint(&job.keys, 1));
  self.pass = strake_segment_pass(&self.setup, &plan);
  strake_scan_log_plan(&self.scan, &plan);
  self.plan_for_totals = strake_cpu_plan_call(
      cpu, (strake_tuning_key){.algorithm = STRAKE_FILL, .item = self.scan.size},
      job.scan.total.kind ? job.segments : 0, 0);
  return strake_cpu_run(cpu, strake_max(plan.threads, self.plan_for_totals.threads),
                        strake_tile_pass_bytes(&self.pass), run, &self);
}
