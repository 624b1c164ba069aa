/* A pass whose totals are counts. A tile lists the items that it keeps, and stores their results
 * once it knows how many were kept before it. */
#include "backend/cpu/tiles/schedule.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/scalar.h"
#include "backend/host/toolchain.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items,  strake_text_cpu_interface,
                                    strake_text_cpu_memory,  strake_text_cpu_views,
                                    strake_text_cpu_copy_if, NULL};
static const strake_kernel_text text = {.name = "cpu copy_if", .files = files};

typedef struct copy_if_run {
  const strake_copy_if_job *job;
  const strake_cpu_copy_if_kernel *kernel;
  const strake_cpu_operator *sum;
  /* In place, later tiles overwrite a tile's inputs as soon as it has published its count. So it
   * puts its results aside first. */
  bool stages;
  strake_tile_pass pass;
} copy_if_run;

typedef struct copy_if_tile {
  const copy_if_run *run;
  size_t first;
  uint64_t count; /* of those kept */
  uint32_t *kept;
  strake_view stages[STRAKE_MAX_OUTPUTS];
} copy_if_tile;

static size_t list_bytes(const copy_if_run *run) {
  return strake_aligned(run->pass.tile_items * sizeof(uint32_t));
}

static size_t stage_bytes(const copy_if_run *run, size_t output) {
  const size_t size = strake_type_size(run->job->transform.out[output].type);
  return run->stages ? strake_aligned(run->pass.tile_items * size) : 0;
}

static size_t tile_bytes(const copy_if_run *run) {
  size_t bytes = strake_aligned(sizeof(copy_if_tile)) + list_bytes(run);
  for (size_t k = 0; k < run->job->transform.outputs; k++) bytes += stage_bytes(run, k);
  return bytes;
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const copy_if_run *run = pass->setup;
  copy_if_tile *tile = workspace;
  tile->run = run;
  tile->kept = (uint32_t *)((char *)workspace + strake_aligned(sizeof *tile));
  char *stage = (char *)tile->kept + list_bytes(run);
  for (size_t k = 0; k < run->job->transform.outputs; k++) {
    tile->stages[k] = strake_array(run->job->transform.out[k].type, stage);
    stage += stage_bytes(run, k);
  }
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  (void)wants_total;
  copy_if_tile *tile = workspace;
  const copy_if_run *run = tile->run;
  const strake_view *in = run->job->transform.in;
  tile->first = first;
  tile->count = run->kernel->select(in, first, count, tile->kept);
  if (run->stages) run->kernel->pack(in, first, tile->kept, tile->count, tile->stages, 0);
  return &tile->count;
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  (void)next;
  const copy_if_tile *tile = workspace;
  const copy_if_run *run = tile->run;
  const strake_transform_job *items = &run->job->transform;
  const uint64_t place = *(const uint64_t *)strake_prefix_stack_top(stack);
  strake_prefix_stack_push(stack, &tile->count, run->pass.tile_items);
  if (place >= run->job->capacity || run->pass.only_total) return;
  const size_t count = strake_min(tile->count, run->job->capacity - place);
  if (!run->stages) {
    run->kernel->pack(items->in, tile->first, tile->kept, count, items->out, place);
    return;
  }
  for (size_t k = 0; k < items->outputs; k++)
    strake_cpu_move(strake_view_item(items->out[k], place), items->out[k].stride,
                    tile->stages[k].data, tile->stages[k].stride, count,
                    strake_type_size(items->out[k].type));
}

static void copy_kept(void *context, char *memory) {
  static const uint64_t none = 0;
  const copy_if_run *run = context;
  const strake_view count = run->job->count;
  strake_prefix_stack stack = {.op = run->sum};
  strake_tile_pass_run(&run->pass, &stack, &none, memory);
  if (count.kind)
    strake_scalar_convert(count.type, count.data, STRAKE_U64, strake_prefix_stack_top(&stack));
}

/* The tuning key is the outputs' total item size, or a list entry's if there are none. */
static strake_cpu_plan plan_copy_if(const strake_cpu_policy *cpu, const strake_transform_job *job,
                                    size_t n) {
  const size_t kept_bytes = strake_cpu_footprint(job->out, job->outputs);
  const strake_tuning_key call = {
      .algorithm = STRAKE_COPY_IF,
      .item = kept_bytes ? kept_bytes : sizeof(uint32_t),
      .type = strake_type_name(job->outputs ? job->out[0].type : job->in[0].type),
      .op = job->when};
  return strake_cpu_plan_call(cpu, call, n,
                              strake_cpu_footprint(job->in, job->inputs) + kept_bytes);
}

strake_status strake_cpu_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  static const strake_tile_steps steps = {start, load, finish};
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_transform_job *items = &job->transform;
  strake_kernel_request request = {.key = {.toolchain = &strake_host_toolchain, .text = &text}};
  strake_bind_transform(items, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_jit_kernel(&request, &kernel));

  copy_if_run run = {.job = job,
                     .kernel = kernel,
                     .sum = cpu->loops->operators[STRAKE_U64][STRAKE_OP_ADD],
                     .pass = {.steps = &steps,
                              .setup = &run,
                              .end = strake_host_limited(policy, items->n, items->limit),
                              .total_size = sizeof(uint64_t),
                              .only_total = !items->outputs && !items->fn}};
  strake_cpu_plan plan = plan_copy_if(cpu, items, run.pass.end);
  strake_tile_pass_fit(&run.pass, &plan, strake_max(plan.call.item, sizeof(uint32_t)));
  run.stages = plan.threads > 1 && strake_cpu_is_in_place(items);
  run.pass.tile_bytes = tile_bytes(&run);
  strake_cpu_log_plan(&plan, "compiled");
  return strake_cpu_run(cpu, plan.threads, strake_tile_pass_bytes(&run.pass), copy_kept, &run);
}
