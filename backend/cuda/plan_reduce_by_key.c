#include "backend/cuda/plan_tiles.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/names.h"
#include "policy/operators.h"
#include "policy/runs.h"

enum { FORM = STRAKE_TILE_CONSTANT_COUNT, SM, IS_ENCODING, KEYS_OFFSET, LIST_BYTES };
enum { BY_KEY = 3 }; /* as in scan_form.cu */

/* A thread's heads are the bits of one word. Their list has room for most data in one go, and is
 * small enough not to cost a resident block. */
enum { MAX_ITEMS = 32, LIST_SIZE = 768 };
/* With runs this short, a block holds its stage for long with no loads in flight. */
enum { DENSE_RUN = 8 };

static const strake_kernel_text text = {
    "cuda reduce_by_key",
    (const char *const[]){STRAKE_TILE_FILES, strake_text_cuda_warp, strake_text_cuda_scan_form,
                          strake_text_cuda_scan_operator, strake_text_cuda_scan_items,
                          strake_text_cuda_numbers, strake_text_cuda_key_stage,
                          strake_text_cuda_run_totals, strake_text_cuda_reduce_by_key, NULL},
    {STRAKE_TILE_CONSTANTS, STRAKE_CONSTANT(FORM), STRAKE_CONSTANT(SM),
     STRAKE_CONSTANT(IS_ENCODING), STRAKE_CONSTANT(KEYS_OFFSET), STRAKE_CONSTANT(LIST_BYTES)}};

/* The keys follow the accumulators in a warp's stage. An encoding has no accumulators there, but
 * the stage is still never smaller than they would be. */
static strake_tiles fit_tiles(const strake_reduce_by_key_job *job, const strake_cuda_plan *plan,
                              uint32_t *keys_offset) {
  const strake_scan_job *scan = &job->scan;
  const size_t accumulator = strake_type_size(scan->accumulator);
  strake_tiles tiles = strake_is_encoding(scan)
                           ? (strake_tiles){0}
                           : strake_lay_out_stage(scan->in, scan->inputs, accumulator);
  const size_t parts_before_keys = tiles.parts;
  for (size_t k = 0; k < job->key_count; k++)
    if (strake_view_in_memory(job->keys[k]))
      strake_add_stage_part(&tiles, strake_type_size(job->keys[k].type));
  if (tiles.item_bytes < accumulator) strake_add_stage_part(&tiles, accumulator - tiles.item_bytes);
  tiles.accumulator = scan->accumulator;
  tiles.also_counts = true;
  tiles.extra_bytes = LIST_SIZE;
  strake_fit_tiles(plan, MAX_ITEMS, &tiles);
  *keys_offset = (uint32_t)strake_stage_bytes(&tiles, parts_before_keys);
  return tiles;
}

static strake_status plan_reduce_by_key(void *given, strake_cuda_plan *plan) {
  strake_reduce_by_key_job *job = given;
  strake_scan_job *scan = &job->scan;
  const size_t item = strake_run_item_bytes(job);
  strake_plan_row(plan, (strake_tuning_key){.algorithm = STRAKE_REDUCE_BY_KEY,
                                            .item = item,
                                            .size = scan->n * item,
                                            .type = strake_type_name(scan->accumulator),
                                            .op = strake_operator_name(scan)});
  strake_reduce_by_key_arguments *arguments =
      STRAKE_PLAN_ARGUMENTS(plan, strake_reduce_by_key_arguments);
  *arguments = (strake_reduce_by_key_arguments){
      .tiles = {.n = scan->n, .limit = strake_limit_of(scan->limit)},
      .capacity = job->capacity,
      .totals = strake_column_of(scan->total),
      .starts = strake_column_of(job->starts),
      .count = strake_column_of(job->count)};
  for (size_t k = 0; k < job->key_count; k++) {
    arguments->keys[k] = strake_column_of(job->keys[k]);
    arguments->out_keys[k] = strake_column_of(job->out_keys[k]);
  }

  strake_launch *launch = strake_plan_kernel(plan, &text);
  strake_bind_scan(scan, &launch->request.binding);
  strake_bind_keys(job->keys, job->key_count, scan->equal, &launch->request.binding);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, &scan->init, 1);
  strake_launch_pass_views(launch, scan->in, scan->inputs);
  uint32_t *constants = launch->request.key.constants;
  constants[FORM] = BY_KEY;
  constants[SM] = strake_kernel_sm(plan->gpu);
  constants[IS_ENCODING] = strake_is_encoding(scan);
  constants[LIST_BYTES] = LIST_SIZE;
  const strake_tiles tiles = fit_tiles(job, plan, &constants[KEYS_OFFSET]);
  STRAKE_TRY(strake_plan_tiles(plan, &tiles, 1, scan->n / strake_tile_items(&tiles) + 1,
                               &arguments->tiles, launch));
  /* Long runs keep memory busy as it is, and prefetching ahead only slows them. But in a call of
   * two waves of blocks, the first wave's loads all end together. */
  const bool is_short = launch->blocks <= 2 * tiles.blocks * plan->gpu->processors;
  arguments->dense_heads = is_short ? 0 : (uint32_t)(32 * tiles.items / DENSE_RUN);
  if (arguments->tiles.prefetch_tiles > 1) {
    arguments->dense_prefetch_tiles = arguments->tiles.prefetch_tiles;
    arguments->tiles.prefetch_tiles = 0;
  }
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_reduce_by_key_job *job = given;
  strake_scan_job *scan = &job->scan;
  for (size_t k = 0; k < job->key_count; k++) {
    strake_add_operand(operands, strake_key_names[k], &job->keys[k], scan->n);
    strake_add_operand(operands, strake_out_key_names[k], &job->out_keys[k], job->capacity);
  }
  for (size_t k = 0; k < scan->inputs; k++)
    strake_add_operand(operands, strake_input_names[k], &scan->in[k], scan->n);
  strake_add_operand(operands, "out", &scan->total, job->capacity);
  strake_add_operand(operands, "starts", &job->starts, job->capacity);
  strake_add_operand(operands, "init", &scan->init, 1);
  strake_add_operand(operands, "limit", &scan->limit, 1);
  strake_add_operand(operands, "count", &job->count, 1);
}

strake_status strake_cuda_reduce_by_key(strake_policy *policy,
                                        const strake_reduce_by_key_job *job) {
  static const strake_planner planner = {list_operands, plan_reduce_by_key};
  strake_reduce_by_key_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
