#include "backend/cuda/plan_tiles.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/operators.h"

typedef enum scan_form { WHOLE, LONG_ROWS, SHORT_ROWS, BY_KEY, BY_OFFSET } scan_form;
enum { FORM = STRAKE_TILE_CONSTANT_COUNT, ROW_PLACES, MARK_SIZE = ROW_PLACES, MARK_UNIT };
enum { MAX_SEGMENTED_ITEMS = 32, LONE_ROW_BYTES = 4096, EMPTY_TOTALS_THREADS = 256 };

#define SCAN_PARTS                                                                        \
  strake_text_cuda_bytes, strake_text_cuda_views, strake_text_cuda_scan_form,             \
      strake_text_cuda_staging, strake_text_cuda_warp_stage, strake_text_cuda_scan_items, \
      strake_text_cuda_nodes, strake_text_cuda_thread_sweeps, strake_text_cuda_slots,     \
      strake_text_cuda_tile_tree, strake_text_cuda_tile_scan

static const strake_kernel_text scan_text = {
    "cuda scan",
    (const char *const[]){SCAN_PARTS, strake_text_cuda_scan, NULL},
    {STRAKE_TILE_CONSTANTS, "FORM"}};
static const strake_kernel_text short_rows_text = {
    "cuda scan of short rows",
    (const char *const[]){SCAN_PARTS, strake_text_cuda_short_rows, NULL},
    {STRAKE_TILE_CONSTANTS, "FORM", "ROW_PLACES"}};
static const strake_kernel_text segmented_text = {
    "cuda segmented scan",
    (const char *const[]){SCAN_PARTS, strake_text_cuda_marks, strake_text_cuda_segmented_scan,
                          NULL},
    {STRAKE_TILE_CONSTANTS, "FORM", "MARK_SIZE", "MARK_UNIT"}};
static const strake_kernel_text empty_totals_text = {
    "cuda empty totals",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_views,
                          strake_text_cuda_scan_form, strake_text_cuda_parallel_for,
                          strake_text_cuda_empty_totals, NULL},
    {"THREADS", "UNROLL", "FORM"}};

static strake_call call_of(const strake_segmented_job *job) {
  const strake_scan_job *scan = &job->scan;
  const size_t item = strake_type_size(scan->accumulator);
  return (strake_call){.algorithm = job->row_length                       ? STRAKE_SCAN_ROWS
                                    : job->keys.kind || job->offsets.kind ? STRAKE_SCAN_SEGMENTS
                                    : scan->out.kind || scan->finish      ? STRAKE_SCAN
                                                                          : STRAKE_REDUCE,
                       .item = item,
                       .size = (job->row_length ? job->row_length : scan->n) * item,
                       .type = strake_type_name(scan->accumulator),
                       .op = strake_operator_name(scan)};
}

static size_t ceiling_power_of_two(size_t a) {
  return a > 1 ? 2 * strake_floor_power_of_two(a - 1) : 1;
}

/* `places` is the row's length, and one more if its total lies past its end. */
static strake_status plan_short_rows(const strake_gpu *gpu, const strake_segmented_job *job,
                                     size_t places, strake_tiles *tiles, strake_launch *launch) {
  places = ceiling_power_of_two(places);
  const bool has_padding = places > job->row_length;
  /* Padding goes item by item, so a row that keeps a warp busy gets the warp to itself. */
  if (has_padding && places >= 32 && places * tiles->item_bytes >= LONE_ROW_BYTES)
    tiles->items = places / 32;
  tiles->rounds = strake_divide_up(tiles->items, places);
  tiles->items /= tiles->rounds;
  const size_t tile_rows = strake_tile_items(tiles) / places;
  tiles->padded_pitch = has_padding && tile_rows > tiles->warps ? places : 0;

  launch->request.key.text = &short_rows_text;
  launch->request.key.constants[FORM] = SHORT_ROWS;
  launch->request.key.constants[ROW_PLACES] = (uint32_t)places;
  return strake_tiles_launch(gpu, tiles, strake_divide_up(job->segments, tile_rows), launch);
}

static void plan_marks(const strake_segmented_job *job, strake_tiles *tiles,
                       strake_launch *launch) {
  const strake_view marks = job->keys.kind ? job->keys : job->offsets;
  const size_t size = strake_type_size(marks.type);
  const size_t bits = size | (uintptr_t)marks.data | (size_t)marks.stride | 8;
  tiles->items = strake_min(tiles->items, MAX_SEGMENTED_ITEMS);
  launch->request.key.text = &segmented_text;
  launch->request.key.constants[FORM] = job->keys.kind ? BY_KEY : BY_OFFSET;
  launch->request.key.constants[MARK_SIZE] = (uint32_t)size;
  launch->request.key.constants[MARK_UNIT] = (uint32_t)strake_lowest_bit(bits);
}

strake_status strake_plan_scan(const strake_gpu *gpu, const strake_segmented_job *job,
                               strake_scan_plan *plan) {
  const strake_scan_job *scan = &job->scan;
  *plan = (strake_scan_plan){
      .launch.call = call_of(job),
      .shape = {.n = scan->n, .row_length = job->row_length, .segments = job->segments}};
  strake_launch *launch = &plan->launch;
  strake_launch_start(gpu, &scan_text, launch);
  strake_bind_scan(scan, &launch->request.binding);
  strake_tiles tiles = strake_tiles_of_row(gpu, launch->row, scan->in, scan->map_inputs,
                                           launch->call.item, scan->accumulator);

  const size_t places =
      (job->row_length ? job->row_length : scan->n) + (scan->exclusive && scan->total.kind);
  if (job->row_length) {
    if (places <= 32 * tiles.items) return plan_short_rows(gpu, job, places, &tiles, launch);
    for (; places <= strake_tile_items(&tiles) / 2; tiles.warps /= 2) tiles.blocks *= 2;
    launch->request.key.constants[FORM] = LONG_ROWS;
  } else if (job->keys.kind || job->offsets.kind) {
    plan_marks(job, &tiles, launch);
  }

  const size_t rows = job->row_length ? job->segments : 1;
  const size_t row_tiles = strake_divide_up(places, strake_tile_items(&tiles));
  STRAKE_TRY(strake_tiles_launch(gpu, &tiles, rows * row_tiles, launch));
  plan->shape.row_tiles = (uint32_t)row_tiles;
  plan->shape.row_slot_bytes = strake_tiles_slot_bytes(&tiles, launch, row_tiles);
  plan->shape.prefetch_tiles = job->row_length ? 0 : strake_tiles_prefetch(&tiles, launch);
  plan->slot_bytes = rows * plan->shape.row_slot_bytes;
  return STRAKE_OK;
}

void strake_plan_empty_totals(const strake_scan_plan *scan, strake_launch *launch) {
  enum { UNROLL = 4 };
  const strake_kernel_key *key = &scan->launch.request.key;
  *launch = scan->launch;
  launch->request.key = (strake_kernel_key){key->toolchain,
                                            &empty_totals_text,
                                            key->target,
                                            key->device,
                                            {EMPTY_TOTALS_THREADS, UNROLL, BY_OFFSET}};
  launch->threads = EMPTY_TOTALS_THREADS;
  launch->blocks = (uint32_t)strake_min(
      strake_divide_up(scan->shape.segments, (size_t)UNROLL * EMPTY_TOTALS_THREADS),
      STRAKE_MAX_BLOCKS);
  launch->shared_bytes = 0;
}
