#include "backend/cuda/plan_tiles.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/names.h"
#include "policy/select_job.h"
#include "tuning/select_key.h"

enum { SM = STRAKE_TILE_CONSTANT_COUNT, HAS_REST, UNIT_BYTES, ITEM_UNITS };
enum { APPEND_WARPS = 8, APPEND_WARP_BYTES = 4096 };

static const strake_kernel_text select_text = {
    "cuda select",
    (const char *const[]){STRAKE_TILE_FILES, strake_text_cuda_warp, strake_text_cuda_select_rows,
                          strake_text_cuda_select_mark, strake_text_cuda_select_pack,
                          strake_text_cuda_select, NULL},
    {STRAKE_TILE_CONSTANTS, STRAKE_CONSTANT(SM), STRAKE_CONSTANT(HAS_REST)}};

static const strake_kernel_text append_text = {
    "cuda append",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_staging, strake_text_cuda_append,
                          NULL},
    {STRAKE_CONSTANT(WARPS), STRAKE_CONSTANT(LOAD), STRAKE_CONSTANT(WARP_BYTES),
     STRAKE_CONSTANT(UNIT_BYTES), STRAKE_CONSTANT(ITEM_UNITS)}};

typedef struct all_arguments {
  strake_select_arguments select;
  strake_append_arguments append[STRAKE_MAX_OUTPUTS];
} all_arguments;

/* sizeof(strake_outputs) */
static size_t outputs_size(const strake_transform_job *job) {
  size_t size = 0, align = 1;
  for (size_t k = 0; k < job->outputs; k++) {
    const strake_type type = job->out[k].type;
    size = strake_round_up(size, strake_type_align(type)) + strake_type_size(type);
    align = strake_max(align, strake_type_align(type));
  }
  return strake_max(strake_round_up(size, align), 1);
}

/* Any number of items may have been rejected, and the blocks that find none end at once. */
static void plan_appends(const strake_select_job *job, strake_cuda_plan *plan,
                         all_arguments *arguments) {
  const uint32_t load = plan->launches[0].request.key.constants[LOAD];
  const size_t split = strake_plan_workspace(plan, &arguments->select.split, sizeof(strake_split));
  for (size_t k = 0; k < job->items.outputs; k++) {
    strake_append_arguments *append = &arguments->append[k];
    *append = (strake_append_arguments){.from = job->rest[k].data,
                                        .to = strake_places_of(job->items.out[k])};
    strake_plan_workspace_at(plan, &append->split, split);
    const size_t size = strake_type_size(job->rest[k].type);
    const size_t unit = strake_min(strake_type_align(job->rest[k].type), 16);
    strake_launch *launch = strake_plan_kernel(plan, &append_text);
    uint32_t *constants = launch->request.key.constants;
    constants[WARPS] = APPEND_WARPS;
    constants[LOAD] = load;
    constants[WARP_BYTES] = APPEND_WARP_BYTES;
    constants[UNIT_BYTES] = (uint32_t)unit;
    constants[ITEM_UNITS] = (uint32_t)(size / unit);
    launch->threads = 32 * APPEND_WARPS;
    launch->blocks =
        (uint32_t)strake_divide_up(job->items.n * size, (size_t)APPEND_WARPS * APPEND_WARP_BYTES);
    strake_launch_pass(launch, append, sizeof *append);
  }
}

static strake_status plan_select(void *given, strake_cuda_plan *plan) {
  strake_select_job *job = given;
  strake_transform_job *items = &job->items;
  const size_t item = outputs_size(items);
  strake_plan_row(plan, strake_select_key(job, item, items->n));
  all_arguments *all = STRAKE_PLAN_ARGUMENTS(plan, all_arguments);
  strake_select_arguments *arguments = &all->select;
  *arguments = (strake_select_arguments){
      .tiles = {.n = items->n, .limit = strake_limit_of(items->limit)},
      .capacity = job->capacity,
      .count = job->count.data,
      .count_bytes = job->count.kind ? (uint32_t)strake_type_size(job->count.type) : 0};
  for (size_t k = 0; k < items->outputs; k++) arguments->rest[k] = strake_places_of(job->rest[k]);
  strake_launch *launch = strake_plan_kernel(plan, &select_text);
  strake_bind_select(job, &launch->request.binding);
  launch->request.key.constants[SM] = strake_kernel_sm(plan->gpu);
  launch->request.key.constants[HAS_REST] = strake_has_rest(job);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, items->in, items->inputs);
  strake_launch_pass_views(launch, items->out, items->outputs);

  const strake_tiles tiles = strake_tiles_of_row(plan, items->in, items->inputs, item, STRAKE_U64);
  const size_t count = strake_max(strake_divide_up(items->n, strake_tile_items(&tiles)), 1);
  STRAKE_TRY(strake_plan_tiles(plan, &tiles, 1, count, &arguments->tiles, launch));
  if (job->appends_rest) plan_appends(job, plan, all);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_select_job *job = given;
  strake_transform_job *items = &job->items;
  for (size_t k = 0; k < items->inputs; k++)
    strake_add_operand(operands, strake_input_names[k], &items->in[k], items->n);
  for (size_t k = 0; k < items->outputs; k++) {
    strake_add_operand(operands, strake_output_names[job->from[k]], &items->out[k], job->capacity);
    if (!job->appends_rest)
      strake_add_operand(operands, strake_rest_names[job->from[k]], &job->rest[k], items->n);
  }
  strake_add_operand(operands, "limit", &items->limit, 1);
  strake_add_operand(operands, "count", &job->count, 1);
}

static const strake_planner planner = {list_operands, plan_select};

strake_status strake_cuda_select(strake_policy *policy, const strake_select_job *job) {
  strake_select_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}

strake_status strake_cuda_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  strake_select_job select = strake_select_job_of(job);
  return STRAKE_CUDA_RUN(policy, &planner, &select);
}
