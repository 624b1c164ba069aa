/* Tiles are equal shares of both arrays together. A merge's tiles know where their items go. Those
 * of a set operation make a pass whose totals are counts. */
#include "backend/host/merge.h"

#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/tiles/schedule.h"
#include "policy/error.h"
#include "tuning/order_keys.h"

typedef struct merge_run {
  strake_host_merge merge;
  strake_cpu_plan plan;
  strake_tile_pass pass;
  char *workspaces; /* of a merge: one for each thread */
} merge_run;

typedef struct merge_tile {
  const merge_run *run;
  strake_kept_items kept;
  uint32_t entries[];
} merge_tile;

static void start(void *workspace, const strake_tile_pass *pass) {
  merge_tile *tile = workspace;
  tile->run = pass->setup;
  tile->kept = (strake_kept_items){.entries = tile->entries};
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  (void)wants_total;
  merge_tile *tile = workspace;
  strake_merge_list(&tile->run->merge, first, count, &tile->kept);
  return &tile->kept.count;
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  (void)next;
  const merge_tile *tile = workspace;
  const uint64_t place = *(const uint64_t *)strake_prefix_stack_top(stack);
  strake_prefix_stack_push(stack, &tile->kept.count, tile->run->pass.tile_items);
  strake_merge_store(&tile->run->merge, &tile->kept, place);
}

static void merge_range(const void *context, size_t member, size_t first, size_t count) {
  const merge_run *run = context;
  merge_tile *tile = (merge_tile *)(run->workspaces + member * run->pass.tile_bytes);
  start(tile, &run->pass);
  for (const size_t end = first + count; first < end; first += run->pass.tile_items) {
    load(tile, first, strake_min(end - first, run->pass.tile_items), false);
    strake_merge_store(&run->merge, &tile->kept, first);
  }
  if (run->plan.stream) strake_end_streaming();
}

static void merge_all(void *context, char *memory) {
  merge_run *run = context;
  run->workspaces = memory;
  strake_cpu_parallel_for(&run->plan, run->pass.end, 1, merge_range, run);
  strake_merge_store_count(run->merge.job, run->pass.end);
}

static void keep_some(void *context, char *memory) {
  static const uint64_t none = 0;
  const merge_run *run = context;
  strake_prefix_stack stack = {.op =
                                   strake_cpu_baseline_loops.operators[STRAKE_U64][STRAKE_OP_ADD]};
  strake_tile_pass_run(&run->pass, &stack, &none, memory);
  strake_merge_store_count(run->merge.job, *(const uint64_t *)strake_prefix_stack_top(&stack));
}

strake_status strake_cpu_merge(strake_policy *policy, const strake_merge_job *job) {
  static const strake_tile_steps steps = {start, load, finish};
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t n = job->a_n + job->b_n;
  const strake_view moved[] = {job->a_keys, job->a_values, job->keys, job->values};
  merge_run run = {
      .plan = strake_cpu_plan_call(cpu, strake_merge_key(job), n, strake_cpu_footprint(moved, 4)),
      .pass = {.steps = &steps,
               .setup = &run,
               .end = n,
               .total_size = sizeof(uint64_t),
               .only_total = !job->keys.kind && !job->values.kind}};
  STRAKE_TRY(strake_merge_prepare(policy, job, &run.merge));
  if (run.plan.stream) run.merge.stream_copy = cpu->loops->stream_copy;
  strake_tile_pass_fit(&run.pass, &run.plan, strake_max(run.plan.call.item, sizeof(uint32_t)));
  run.pass.tile_bytes =
      strake_aligned(sizeof(merge_tile) + (run.pass.tile_items + 1) * sizeof(uint32_t));
  run.plan.tile = run.pass.tile_items;
  strake_cpu_log_plan(&run.plan, job->order.less ? "compiled" : "baseline");
  const size_t threads = run.plan.threads;
  if (job->keep == STRAKE_MERGE_ALL)
    return strake_cpu_run(cpu, threads, threads * run.pass.tile_bytes, merge_all, &run);
  return strake_cpu_run(cpu, threads, strake_tile_pass_bytes(&run.pass), keep_some, &run);
}
