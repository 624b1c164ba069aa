#include "backend/cuda/plan_packs.h"
#include "backend/cuda/plan_tile_search.h"
#include "backend/cuda/plan_transform.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum {
  OFFSET_BYTES = STRAKE_PACK_CONSTANT_COUNT,
  STRIDED_OFFSETS,
  FINDS_SEGMENTS,
  SEARCHED_AHEAD,
  SM
};
enum {
  STEP_BYTES = 4,        /* of shared memory, for each item */
  MAX_TILE_ITEMS = 8192, /* so that the steps need no more than any GPU gives a block */
  MAX_UNROLL = 16,
  LARGE_VALUE = 64,
  PART_TILES = 1 << 30
};

static const strake_kernel_text text = {
    "cuda segmented transform",
    (const char *const[]){STRAKE_PACK_FILES, strake_text_cuda_view_packs, strake_text_cuda_warp,
                          strake_text_cuda_early_start, strake_text_cuda_segment_starts,
                          strake_text_cuda_tile_segments, strake_text_cuda_segmented_transform,
                          NULL},
    {STRAKE_PACK_CONSTANTS, STRAKE_CONSTANT(OFFSET_BYTES), STRAKE_CONSTANT(STRIDED_OFFSETS),
     STRAKE_CONSTANT(FINDS_SEGMENTS), STRAKE_CONSTANT(SEARCHED_AHEAD), STRAKE_CONSTANT(SM)}};

typedef struct segment_request {
  strake_segmented_transform_job job;
  strake_divisor row_length;
  strake_offset_arguments arguments;
} segment_request;

/* The bytes of registers that one item takes in these views. */
static size_t held_bytes(const strake_view *views, size_t count) {
  size_t bytes = 0;
  for (size_t k = 0; k < count; k++) {
    const size_t size = strake_type_size(views[k].type);
    if (strake_view_in_memory(views[k]) ||
        (views[k].kind == STRAKE_VIEW_VALUE && size > LARGE_VALUE))
      bytes += size;
  }
  return bytes;
}

/* A thread holds all its packs at once, and a tile has a power of two of items. */
static void shape_tile(const strake_transform_job *job, size_t thread_bytes,
                       strake_launch *launch) {
  uint32_t *constants = launch->request.key.constants;
  const size_t pack_items = constants[PACK_ITEMS];
  const size_t item_bytes = strake_max(
      strake_max(held_bytes(job->in, job->inputs), held_bytes(job->out, job->outputs)), STEP_BYTES);
  constants[THREADS] = launch->threads =
      (uint32_t)strake_min(launch->threads, MAX_TILE_ITEMS / pack_items);
  const size_t items = strake_min(thread_bytes / item_bytes, MAX_TILE_ITEMS / launch->threads);
  constants[UNROLL] = (uint32_t)strake_floor_power_of_two(
      strake_max(strake_min(items / pack_items, MAX_UNROLL), 1));
}

/* Puts the search before the plan's one launch. */
static void plan_search(strake_cuda_plan *plan, segment_request *request) {
  strake_launch transform = plan->launches[--plan->count];
  strake_plan_tile_search(plan, request->job.offsets, &request->arguments);
  transform.request.key.constants[SEARCHED_AHEAD] = true;
  transform.starts_early = strake_kernel_sm(plan->gpu) >= 90;
  plan->launches[plan->count++] = transform;
}

static strake_status plan_offsets(segment_request *request, strake_cuda_plan *plan) {
  strake_segmented_transform_job *job = &request->job;
  strake_transform_job *items = &job->transform;
  strake_launch *launch = strake_plan_packs(plan, &text, STRAKE_TRANSFORM_SEGMENTS, items, 0);
  strake_bind_transform(items, &launch->request.binding);
  const uint64_t *settings = plan->row->settings;
  shape_tile(items, settings[STRAKE_GPU_TRANSFORM_THREAD_BYTES], launch);
  uint32_t *constants = launch->request.key.constants;
  constants[OFFSET_BYTES] = (uint32_t)strake_type_size(job->offsets.type);
  constants[STRIDED_OFFSETS] = job->offsets.kind == STRAKE_VIEW_STRIDED;
  constants[FINDS_SEGMENTS] = strake_any_follows_segments(items->in, items->inputs);
  constants[SM] = strake_kernel_sm(plan->gpu);

  /* The first tile starts before item 0, so that the packs of all are aligned. */
  const size_t head = STRAKE_PLAN_ARGUMENTS(plan, strake_pack_arguments)->head;
  const size_t lead = strake_round_up(head, 32 * (size_t)constants[PACK_ITEMS]) - head;
  const size_t tile_items = (size_t)launch->threads * constants[UNROLL] * constants[PACK_ITEMS];
  const size_t tiles = strake_divide_up(lead + items->n, tile_items);
  const size_t first_tile = plan->part * PART_TILES;
  plan->parts = strake_divide_up(tiles, PART_TILES);
  launch->blocks = (uint32_t)strake_min(tiles - first_tile, PART_TILES);
  request->arguments =
      (strake_offset_arguments){.offsets = job->offsets.data,
                                .offset_stride = job->offsets.stride,
                                .offset_base = (uint64_t)job->offset_base,
                                .segments = job->segments,
                                .origin = (int64_t)(first_tile * tile_items) - (int64_t)lead,
                                .tiles = launch->blocks,
                                .tile_items = (uint32_t)tile_items};
  strake_launch_pass(launch, &request->arguments, sizeof request->arguments);
  if (constants[FINDS_SEGMENTS] && settings[STRAKE_GPU_TRANSFORM_SEARCH] == STRAKE_SEARCH_AHEAD)
    plan_search(plan, request);
  return STRAKE_OK;
}

static strake_status plan_segments(void *given, strake_cuda_plan *plan) {
  segment_request *request = given;
  strake_transform_job *items = &request->job.transform;
  request->row_length = strake_divisor_of(strake_max(request->job.row_length, 1));
  for (size_t k = 0; k < items->inputs; k++)
    if (strake_view_follows_segments(items->in[k])) items->in[k].data = &request->row_length;
  return request->job.row_length ? strake_plan_transform(items, plan) : plan_offsets(request, plan);
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_segmented_transform_job *job = &((segment_request *)given)->job;
  strake_add_transform_operands(operands, &job->transform, job->transform.n);
  strake_add_operand(operands, "offsets", &job->offsets, job->segments + 1);
}

strake_status strake_cuda_segmented_transform(strake_policy *policy,
                                              const strake_segmented_transform_job *job) {
  static const strake_planner planner = {list_operands, plan_segments};
  segment_request request = {.job = *job};
  return STRAKE_CUDA_RUN(policy, &planner, &request);
}
