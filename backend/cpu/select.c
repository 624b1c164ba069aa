/* A pass whose totals are counts. A tile marks the items that it keeps, and stores them once it
 * knows how many were kept before it. */
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/tiles/schedule.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/kernel.h"
#include "backend/host/marks.h"
#include "backend/host/scalar.h"
#include "embedded.h"
#include "policy/error.h"
#include "tuning/select_key.h"

static const char *const files[] = {strake_text_host_items,
                                    strake_text_host_is_kept,
                                    strake_text_cpu_interface,
                                    strake_text_cpu_memory,
                                    strake_text_cpu_views,
                                    strake_text_cpu_select,
                                    NULL};
static const strake_kernel_text text = {.name = "cpu select", .files = files};

typedef struct select_run {
  const strake_select_job *job;
  const strake_cpu_select_kernel *kernel; /* NULL without a source */
  const strake_cpu_loops *loops;
  const strake_cpu_select_kernel *packer; /* `kernel`, or NULL if those loops pack the items */
  /* In place, later tiles overwrite a tile's inputs as soon as it has published its count. So it
   * first puts aside its results, or for the library's loops all its items. */
  bool stages;
  strake_cpu_plan plan;
  strake_tile_pass pass;
  uint64_t kept; /* once the pass is over */
} select_run;

typedef struct select_tile {
  const select_run *run;
  size_t first;
  size_t count;
  uint64_t kept;
  uint8_t *marks;
  strake_view stages[STRAKE_MAX_OUTPUTS];
} select_tile;

static strake_view source_of(const strake_select_job *job, size_t output) {
  return job->items.in[job->from[output]];
}

static bool converts(const strake_select_job *job, size_t output) {
  const strake_view from = source_of(job, output);
  return from.type != job->items.out[output].type || from.kind == STRAKE_VIEW_INDEX;
}

static bool is_staged(const select_run *run, size_t output) {
  return run->stages || (!run->packer && converts(run->job, output));
}

static size_t stage_bytes(const select_run *run, size_t output) {
  const size_t size = strake_type_size(run->job->items.out[output].type);
  return is_staged(run, output) ? strake_aligned(run->pass.tile_items * size) : 0;
}

static size_t tile_bytes(const select_run *run) {
  size_t bytes = strake_aligned(sizeof(select_tile)) + strake_aligned(run->pass.tile_items);
  for (size_t k = 0; k < run->job->items.outputs; k++) bytes += stage_bytes(run, k);
  return bytes;
}

static strake_view view_from(strake_view view, size_t first) {
  view.data = strake_view_item(view, first);
  return view;
}

static void move_items(strake_view to, strake_view from, size_t count) {
  strake_cpu_move(to.data, to.stride, from.data, from.stride, count, strake_type_size(to.type));
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const select_run *run = pass->setup;
  select_tile *tile = workspace;
  tile->run = run;
  tile->marks = (uint8_t *)workspace + strake_aligned(sizeof *tile);
  uint8_t *stage = tile->marks + strake_aligned(pass->tile_items);
  for (size_t k = 0; k < run->job->items.outputs; k++) {
    tile->stages[k] = strake_array(run->job->items.out[k].type, stage);
    stage += stage_bytes(run, k);
  }
}

static strake_cpu_marks marks_of(const select_tile *tile, size_t taken) {
  return (strake_cpu_marks){tile->marks, tile->count, taken};
}

static void stage_column(const select_tile *tile, size_t output) {
  const strake_view from = source_of(tile->run->job, output);
  if (converts(tile->run->job, output))
    strake_cpu_convert(tile->run->loops, tile->stages[output], 0, from, tile->first, tile->count,
                       false);
  else
    move_items(tile->stages[output], view_from(from, tile->first), tile->count);
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  (void)wants_total;
  select_tile *tile = workspace;
  const select_run *run = tile->run;
  const strake_transform_job *items = &run->job->items;
  tile->first = first;
  tile->count = count;
  if (run->kernel)
    run->kernel->mark(items->in, first, count, tile->marks);
  else
    strake_mark_kept(run->job, first, count, tile->marks);
  tile->kept = run->loops->count_marks(tile->marks, count);
  if (run->packer && run->stages)
    run->packer->pack(items->in, first, marks_of(tile, tile->kept), tile->stages, 0);
  for (size_t k = 0; k < items->outputs && !run->packer; k++)
    if (is_staged(run, k)) stage_column(tile, k);
  return &tile->kept;
}

static void store_results(const select_tile *tile, size_t place, size_t count) {
  const select_run *run = tile->run;
  const strake_transform_job *items = &run->job->items;
  if (!run->stages)
    run->packer->pack(items->in, tile->first, marks_of(tile, count), items->out, place);
  for (size_t k = 0; k < items->outputs && run->stages; k++)
    move_items(view_from(items->out[k], place), tile->stages[k], count);
}

static void store_column(const select_tile *tile, size_t output, size_t place, size_t count) {
  const select_run *run = tile->run;
  const strake_view in = source_of(run->job, output);
  const strake_view out = run->job->items.out[output], rest = run->job->rest[output];
  const strake_view from =
      is_staged(run, output) ? tile->stages[output] : view_from(in, tile->first);
  /* Storing these over themselves would race with the next tile, which may read the last. */
  const bool stays = out.data == in.data && !converts(run->job, output) && place == tile->first &&
                     tile->kept == tile->count;
  if (out.data && count && !stays)
    run->loops->compress(view_from(out, place), from, marks_of(tile, count), 1);
  if (rest.data)
    run->loops->compress(view_from(rest, tile->first - place), from,
                         marks_of(tile, tile->count - tile->kept), 0);
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  (void)next;
  const select_tile *tile = workspace;
  const select_run *run = tile->run;
  const uint64_t place = *(const uint64_t *)strake_prefix_stack_top(stack);
  strake_prefix_stack_push(stack, &tile->kept, run->pass.tile_items);
  if (run->pass.only_total) return;
  const size_t capacity = run->job->capacity;
  const size_t count = strake_min(tile->kept, capacity - strake_min(place, capacity));
  if (run->packer && count) store_results(tile, place, count);
  for (size_t k = 0; k < run->job->items.outputs && !run->packer; k++)
    store_column(tile, k, place, count);
}

static void append_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const select_run *run = context;
  for (size_t k = 0; k < run->job->items.outputs; k++)
    move_items(view_from(run->job->items.out[k], run->kept + first),
               view_from(run->job->rest[k], first), count);
}

static void select_items(void *context, char *memory) {
  static const uint64_t none = 0;
  select_run *run = context;
  const strake_view count = run->job->count;
  strake_prefix_stack stack = {.op = run->loops->operators[STRAKE_U64][STRAKE_OP_ADD]};
  strake_tile_pass_run(&run->pass, &stack, &none, memory);
  run->kept = *(const uint64_t *)strake_prefix_stack_top(&stack);
  if (run->job->appends_rest && run->kept < run->pass.end)
    strake_cpu_parallel_for(&run->plan, run->pass.end - run->kept, run->plan.call.item,
                            append_range, run);
  if (count.kind) strake_scalar_convert(count.type, count.data, STRAKE_U64, &run->kept);
}

static bool needs_kernel_to_pack(const strake_select_job *job) {
  for (size_t k = 0; k < job->items.outputs && job->moves; k++)
    if (converts(job, k) && !(strake_type_is_builtin(source_of(job, k).type) &&
                              strake_type_is_builtin(job->items.out[k].type)))
      return true;
  return !job->moves;
}

/* The tuning key is the outputs' total item size, or 4 bytes if there are none. */
static strake_cpu_plan plan_select(const strake_cpu_policy *cpu, const strake_select_job *job,
                                   size_t n) {
  const strake_transform_job *items = &job->items;
  const size_t kept_bytes = strake_cpu_footprint(items->out, items->outputs);
  return strake_cpu_plan_call(cpu, strake_select_key(job, kept_bytes ? kept_bytes : 4, n), n,
                              strake_cpu_footprint(items->in, items->inputs) + kept_bytes);
}

strake_status strake_cpu_select(strake_policy *policy, const strake_select_job *job) {
  static const strake_tile_steps steps = {start, load, finish};
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_transform_job *items = &job->items;
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_select(job, &request.binding);
  const void *kernel = NULL;
  if (items->source) STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));

  select_run run = {.job = job,
                    .kernel = kernel,
                    .loops = cpu->loops,
                    .packer = needs_kernel_to_pack(job) ? kernel : NULL,
                    .pass = {.steps = &steps,
                             .setup = &run,
                             .end = strake_host_limited(policy, items->n, items->limit),
                             .total_size = sizeof(uint64_t),
                             .only_total = !items->outputs && !items->fn}};
  run.plan = plan_select(cpu, job, run.pass.end);
  strake_tile_pass_fit(&run.pass, &run.plan, strake_max(run.plan.call.item, sizeof(uint32_t)));
  run.stages = (run.plan.threads > 1 || !run.packer) && strake_cpu_is_in_place(items);
  run.pass.tile_bytes = tile_bytes(&run);
  strake_cpu_log_plan(&run.plan, kernel ? "compiled" : cpu->loops->name);
  return strake_cpu_run(cpu, run.plan.threads, strake_tile_pass_bytes(&run.pass), select_items,
                        &run);
}

strake_status strake_cpu_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  const strake_select_job select = strake_select_job_of(job);
  return strake_cpu_select(policy, &select);
}
