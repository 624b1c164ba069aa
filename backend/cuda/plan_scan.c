#include "backend/cuda/plan_scan.h"

#include "backend/cuda/plan_reduce.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/names.h"
#include "policy/operators.h"

enum { ROW_PLACES = FORM + 1 };
enum { LONE_ROW_BYTES = 4096, LONE_ROWS_PER_PROCESSOR = 32 };

static const strake_kernel_text scan_text = {
    "cuda scan",
    (const char *const[]){STRAKE_SCAN_FILES, strake_text_cuda_scan, NULL},
    {STRAKE_TILE_CONSTANTS, STRAKE_CONSTANT(FORM)}};
static const strake_kernel_text short_rows_text = {
    "cuda scan of short rows",
    (const char *const[]){STRAKE_SCAN_FILES, strake_text_cuda_short_rows, NULL},
    {STRAKE_TILE_CONSTANTS, STRAKE_CONSTANT(FORM), STRAKE_CONSTANT(ROW_PLACES)}};

static strake_algorithm algorithm_of(const strake_segmented_job *job) {
  if (job->row_length) return STRAKE_SCAN_ROWS;
  if (strake_scan_is_reduction(&job->scan))
    return job->offsets.kind ? STRAKE_REDUCE_SEGMENTS : STRAKE_REDUCE;
  return job->keys.kind || job->offsets.kind ? STRAKE_SCAN_SEGMENTS : STRAKE_SCAN;
}

static strake_tuning_key key_of(const strake_segmented_job *job) {
  const strake_scan_job *scan = &job->scan;
  const size_t item = strake_type_size(scan->accumulator);
  return (strake_tuning_key){.algorithm = algorithm_of(job),
                             .item = item,
                             .size = (job->row_length ? job->row_length : scan->n) * item,
                             .type = strake_type_name(scan->accumulator),
                             .op = strake_operator_name(scan)};
}

static size_t ceiling_power_of_two(size_t a) {
  return a > 1 ? 2 * strake_floor_power_of_two(a - 1) : 1;
}

/* `places` is the row's length, and one more if its total lies past its end. Returns the blocks. */
static size_t plan_short_rows(const strake_gpu *gpu, const strake_segmented_job *job, size_t places,
                              strake_tiles *tiles, strake_launch *launch) {
  places = ceiling_power_of_two(places);
  const bool has_padding = places > job->row_length;
  /* Padding goes item by item, so a row that keeps a warp busy gets the warp to itself. So does any
   * row, if the GPU has warps to spare. */
  const bool are_few = job->segments <= (size_t)gpu->processors * LONE_ROWS_PER_PROCESSOR;
  if (places >= 32 && (are_few || (has_padding && places * tiles->item_bytes >= LONE_ROW_BYTES)))
    tiles->items = places / 32;
  tiles->rounds = strake_divide_up(tiles->items, places);
  tiles->items /= tiles->rounds;
  const size_t tile_rows = strake_tile_items(tiles) / places;
  tiles->padded_pitch = has_padding && tile_rows > tiles->warps ? places : 0;

  launch->request.key.text = &short_rows_text;
  launch->request.key.constants[FORM] = SHORT_ROWS;
  launch->request.key.constants[ROW_PLACES] = (uint32_t)places;
  return strake_divide_up(job->segments, tile_rows);
}

strake_launch *strake_plan_scan_launch(strake_cuda_plan *plan, const strake_kernel_text *text,
                                       strake_scan_job *scan, bool passes_items) {
  strake_launch *launch = strake_plan_kernel(plan, text);
  strake_bind_scan(scan, &launch->request.binding);
  strake_launch_pass(launch, plan->arguments, sizeof(strake_scan_arguments));
  strake_launch_pass_views(launch, &scan->init, 1);
  if (!passes_items) return launch;
  strake_launch_pass_views(launch, scan->in, scan->inputs);
  strake_launch_pass_views(launch, &scan->out, scan->out.kind != STRAKE_VIEW_NONE);
  return launch;
}

static strake_status plan_rows(strake_cuda_plan *plan, const strake_segmented_job *job,
                               size_t places, strake_tiles tiles, strake_scan_arguments *arguments,
                               strake_launch *launch) {
  if (places <= 32 * tiles.items) {
    const size_t blocks = plan_short_rows(plan->gpu, job, places, &tiles, launch);
    return strake_plan_tiles(plan, &tiles, blocks, 1, &arguments->tiles, launch);
  }
  for (; places <= strake_tile_items(&tiles) / 2; tiles.warps /= 2) tiles.blocks *= 2;
  launch->request.key.constants[FORM] = LONG_ROWS;
  const size_t row_tiles = strake_divide_up(places, strake_tile_items(&tiles));
  STRAKE_TRY(strake_plan_tiles(plan, &tiles, job->segments, row_tiles, &arguments->tiles, launch));
  arguments->row_state_bytes = plan->tile_state_bytes / job->segments;
  arguments->tiles.prefetch_tiles = 0;
  return STRAKE_OK;
}

/* A job with no rows, keys or offsets is a plain scan. */
static strake_status plan_scan(void *given, strake_cuda_plan *plan) {
  strake_segmented_job *job = given;
  if (strake_reduces_in_registers(plan->gpu, job)) {
    strake_plan_reduce(job, plan);
    return STRAKE_OK;
  }
  strake_scan_job *scan = &job->scan;
  strake_plan_row(plan, key_of(job));
  strake_scan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_scan_arguments);
  *arguments =
      (strake_scan_arguments){.tiles = {.n = scan->n, .limit = strake_limit_of(scan->limit)},
                              .row_length = job->row_length,
                              .segments = job->segments,
                              .offset_base = (uint64_t)scan->offset_base,
                              .totals = scan->total.data,
                              .total_stride = scan->total.stride};
  const strake_tiles tiles =
      strake_tiles_of_row(plan, scan->in, scan->map_inputs, plan->key.item, scan->accumulator);
  const size_t places =
      (job->row_length ? job->row_length : scan->n) + (scan->exclusive && scan->total.kind);
  if (job->keys.kind || job->offsets.kind)
    return strake_plan_segmented_scan(plan, job, tiles, places);
  strake_launch *launch = strake_plan_scan_launch(plan, &scan_text, scan, true);
  if (job->row_length) return plan_rows(plan, job, places, tiles, arguments, launch);
  return strake_plan_tiles(plan, &tiles, 1, strake_divide_up(places, strake_tile_items(&tiles)),
                           &arguments->tiles, launch);
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_segmented_job *job = given;
  strake_scan_job *scan = &job->scan;
  for (size_t k = 0; k < scan->inputs; k++)
    strake_add_operand(operands, strake_input_names[k], &scan->in[k], scan->n);
  strake_add_operand(operands, "keys", &job->keys, scan->n);
  strake_add_operand(operands, "offsets", &job->offsets, job->segments + 1);
  strake_add_operand(operands, "out", &scan->out, scan->n);
  strake_add_operand(operands, "init", &scan->init, 1);
  strake_add_operand(operands, "limit", &scan->limit, 1);
  strake_add_operand(operands,
                     strake_scan_is_reduction(scan) ? "total, or a reduction's out" : "total",
                     &scan->total, strake_max(job->segments, 1));
}

const strake_planner strake_scan_planner = {list_operands, plan_scan};

strake_status strake_cuda_scan(strake_policy *policy, const strake_scan_job *job) {
  return STRAKE_CUDA_RUN(policy, &strake_scan_planner, &(strake_segmented_job){.scan = *job});
}

strake_status strake_cuda_segmented_scan(strake_policy *policy, const strake_segmented_job *job) {
  strake_segmented_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &strake_scan_planner, &copy);
}
