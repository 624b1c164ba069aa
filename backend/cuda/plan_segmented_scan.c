/* Scans by key or by offset, and reductions by offset. */
#include "backend/cuda/plan_scan.h"
#include "backend/cuda/plan_tile_search.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/operators.h"
#include "policy/types.h"

enum { MARK_SIZE = FORM + 1, MARK_UNIT, SM, IS_ENCODING /* 0, for run_totals.cu */ };
enum {
  THREADS,
  UNROLL,
  PACK_ITEMS,
  OFFSET_BYTES,
  IS_ALIGNED
};                       /* of kernels with no tiles, beside FORM */
enum { MAX_ITEMS = 32 }; /* a thread's heads are the bits of one word */
/* With more on an SM, a thread would have too few registers to compare its keys. */
enum { KEYED_WARPS = 32 };
/* From here, one more launch takes less time than the tiles' own searches. */
enum { AHEAD_TILES_PER_PROCESSOR = 24 };
/* A block to each segment suits this many items, in registers, if all the blocks run at once. */
enum { SMALL_PACK = 8, SMALL_ITEMS = 32 * 32 * SMALL_PACK, SMALL_BYTES = 16 };
enum { SMALL_SEGMENTS_PER_PROCESSOR = 4, SMALL_SHARED_BYTES = 32 << 10 };

#define MARK_FILES \
  strake_text_cuda_early_start, strake_text_cuda_marks, strake_text_cuda_tile_offsets
#define MARK_CONSTANTS                                                      \
  STRAKE_TILE_CONSTANTS, STRAKE_CONSTANT(FORM), STRAKE_CONSTANT(MARK_SIZE), \
      STRAKE_CONSTANT(MARK_UNIT)

static const strake_kernel_text scan_text = {
    "cuda segmented scan",
    (const char *const[]){STRAKE_SCAN_FILES, MARK_FILES, strake_text_cuda_segmented_scan, NULL},
    {MARK_CONSTANTS}};
static const strake_kernel_text reduce_text = {
    "cuda segmented reduce",
    (const char *const[]){STRAKE_ACCUMULATOR_FILES, strake_text_cuda_warp,
                          strake_text_cuda_run_totals, MARK_FILES,
                          strake_text_cuda_segmented_reduce, NULL},
    {MARK_CONSTANTS, STRAKE_CONSTANT(SM), STRAKE_CONSTANT(IS_ENCODING)}};
static const strake_kernel_text empty_totals_text = {
    "cuda empty totals",
    (const char *const[]){strake_text_cuda_numbers, strake_text_cuda_located,
                          strake_text_cuda_bytes, strake_text_cuda_views,
                          strake_text_cuda_scan_form, strake_text_cuda_parallel_for,
                          strake_text_cuda_early_start, strake_text_cuda_empty_totals, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(FORM)}};
static const strake_kernel_text small_text = {
    "cuda small segments",
    (const char *const[]){strake_text_cuda_numbers, strake_text_cuda_located,
                          strake_text_cuda_bytes, strake_text_cuda_views, strake_text_cuda_warp,
                          strake_text_cuda_nodes, strake_text_cuda_scan_form,
                          strake_text_cuda_scan_operator, strake_text_cuda_small_segments, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(PACK_ITEMS), STRAKE_CONSTANT(OFFSET_BYTES),
     STRAKE_CONSTANT(IS_ALIGNED), STRAKE_CONSTANT(FORM), STRAKE_CONSTANT(SM)}};

typedef struct segment_arguments {
  strake_scan_arguments scan;
  strake_offset_arguments search;
} segment_arguments;

static strake_launch *add_launch(strake_cuda_plan *plan, const strake_kernel_text *text,
                                 strake_scan_job *scan) {
  strake_launch *launch = strake_plan_scan_launch(plan, text, scan, text != &empty_totals_text);
  launch->starts_early = plan->count > 1 && strake_kernel_sm(plan->gpu) >= 90;
  return launch;
}

/* It finds the last offset at or before the item ahead of each tile, and so takes every offset for
 * the start of a segment. */
static void plan_search(strake_cuda_plan *plan, const strake_segmented_job *job, size_t tiles,
                        size_t tile_items) {
  segment_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, segment_arguments);
  arguments->search = (strake_offset_arguments){.offsets = job->offsets.data,
                                                .offset_stride = job->offsets.stride,
                                                .offset_base = arguments->scan.offset_base,
                                                .segments = job->segments + 1,
                                                .origin = -1,
                                                .tiles = (uint32_t)tiles,
                                                .tile_items = (uint32_t)tile_items};
  strake_plan_workspace_at(plan, (void *)&arguments->scan.tile_segments,
                           strake_plan_tile_search(plan, job->offsets, &arguments->search));
}

static void plan_empty_totals(strake_cuda_plan *plan, strake_segmented_job *job) {
  strake_launch *launch = add_launch(plan, &empty_totals_text, &job->scan);
  uint32_t *constants = launch->request.key.constants;
  constants[THREADS] = launch->threads = 256;
  constants[UNROLL] = 4;
  constants[FORM] = BY_OFFSET;
  launch->blocks = (uint32_t)strake_min(
      strake_divide_up(job->segments, (size_t)constants[UNROLL] * constants[THREADS]),
      STRAKE_MAX_BLOCKS);
}

static size_t small_shared_bytes(const strake_scan_job *scan) {
  return (strake_scan_is_reduction(scan) ? 32 : scan->n) * strake_type_size(scan->accumulator);
}

static bool is_small(const strake_gpu *gpu, const strake_segmented_job *job) {
  const strake_scan_job *scan = &job->scan;
  size_t input_bytes = 0;
  for (size_t k = 0; k < scan->inputs; k++)
    if (strake_view_in_memory(scan->in[k])) input_bytes += strake_type_size(scan->in[k].type);
  /* A scan folds each prefix by itself, which is slow in a long segment. */
  if (!strake_scan_is_reduction(scan) && scan->n > job->segments * 32 * SMALL_PACK) return false;
  return job->offsets.kind && scan->n <= SMALL_ITEMS &&
         small_shared_bytes(scan) <= SMALL_SHARED_BYTES &&
         job->segments <= (size_t)gpu->processors * SMALL_SEGMENTS_PER_PROCESSOR &&
         strake_max(input_bytes, strake_type_size(scan->accumulator)) <= SMALL_BYTES;
}

static void plan_small(strake_cuda_plan *plan, strake_segmented_job *job) {
  strake_launch *launch = add_launch(plan, &small_text, &job->scan);
  uint32_t *constants = launch->request.key.constants;
  /* A warp for each row of the longest segment, unless there are too many blocks for that. */
  const bool has_room = job->segments <= 2 * (size_t)plan->gpu->processors;
  constants[THREADS] = launch->threads = has_room && job->scan.n > SMALL_ITEMS / 2 ? 1024 : 512;
  constants[PACK_ITEMS] = SMALL_PACK;
  constants[OFFSET_BYTES] = (uint32_t)strake_type_size(job->offsets.type);
  constants[IS_ALIGNED] = true;
  for (const strake_view *in = job->scan.in; in < job->scan.in + job->scan.inputs; in++)
    constants[IS_ALIGNED] &= in->kind != STRAKE_VIEW_ARRAY || (uintptr_t)in->data % 16 == 0;
  constants[FORM] = BY_OFFSET;
  constants[SM] = strake_kernel_sm(plan->gpu);
  launch->blocks = (uint32_t)job->segments;
  launch->shared_bytes = (uint32_t)small_shared_bytes(&job->scan);
  plan->route = "small";
}

strake_status strake_plan_segmented_scan(strake_cuda_plan *plan, strake_segmented_job *job,
                                         strake_tiles tiles, size_t places) {
  strake_scan_job *scan = &job->scan;
  strake_scan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_scan_arguments);
  const strake_view marks = job->keys.kind ? job->keys : job->offsets;
  arguments->marks = marks.data;
  arguments->mark_stride = marks.stride;
  if (is_small(plan->gpu, job)) {
    plan_small(plan, job);
    return STRAKE_OK;
  }
  const bool is_reduction = strake_scan_is_reduction(scan);
  tiles.items = strake_min(tiles.items, MAX_ITEMS);
  if (job->keys.kind) tiles.blocks = strake_min(tiles.blocks, KEYED_WARPS / tiles.warps);
  const size_t tile_items = strake_tile_items(&tiles);
  const size_t count = strake_divide_up(is_reduction ? scan->n + 1 : places, tile_items);
  if (job->offsets.kind) {
    if (count >= (size_t)plan->gpu->processors * AHEAD_TILES_PER_PROCESSOR &&
        job->segments >= STRAKE_OFFSETS_AT_ONCE * 32 * tiles.warps)
      plan_search(plan, job, count, tile_items);
    arguments->fills_empty_totals = is_reduction && job->segments < STRAKE_CROWDED * tile_items;
    if (scan->total.kind && !arguments->fills_empty_totals) plan_empty_totals(plan, job);
  }

  strake_launch *launch = add_launch(plan, is_reduction ? &reduce_text : &scan_text, scan);
  if (scan->equal) strake_bind_keys(&job->keys, 1, scan->equal, &launch->request.binding);
  const size_t size = strake_type_size(marks.type);
  uint32_t *constants = launch->request.key.constants;
  constants[FORM] = job->keys.kind ? BY_KEY : BY_OFFSET;
  constants[MARK_SIZE] = (uint32_t)size;
  constants[MARK_UNIT] =
      (uint32_t)strake_lowest_bit(size | (uintptr_t)marks.data | (size_t)marks.stride | 8);
  if (is_reduction) constants[SM] = strake_kernel_sm(plan->gpu);
  return strake_plan_tiles(plan, &tiles, 1, count, &arguments->tiles, launch);
}
