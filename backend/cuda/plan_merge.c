#include "backend/cuda/plan_order.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/merge_job.h"
#include "policy/types.h"
#include "tuning/order_keys.h"

enum {
  KEEPS,
  SEARCH_LANES,
  SEARCHED_AHEAD = SEARCH_LANES,
  WARPS,
  ITEMS,
  BLOCKS,
  LOAD,
  WORD,
  WINDOW,
  NODE_BYTES,
  SM,
  CARRIES_KEYS,
  STRIDED_KEYS,
  STAGE_BYTES,
  ENTRY_BYTES,
  VALUE_UNIT,
  VALUE_UNITS,
  STRIDED_VALUES,
  INDEXED,
  PREFETCHES
};
enum { MAX_ITEMS = 31, MAX_STAGE_BYTES = 64 << 10, MAX_PREFETCHED_VALUE = 32, LINE_BYTES = 128 };

static const strake_kernel_text text = {
    "cuda merge",
    (const char *const[]){
        STRAKE_ORDER_FILES, strake_text_cuda_merge_cuts, strake_text_cuda_staging,
        strake_text_cuda_global_memory, strake_text_cuda_warp, strake_text_cuda_numbers,
        strake_text_cuda_nodes, strake_text_cuda_tile_state, strake_text_cuda_tile_tree,
        strake_text_cuda_merge_tile, strake_text_cuda_merge_store, strake_text_cuda_merge, NULL},
    {STRAKE_CONSTANT(KEEPS), STRAKE_CONSTANT(SEARCHED_AHEAD), STRAKE_CONSTANT(WARPS),
     STRAKE_CONSTANT(ITEMS), STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(LOAD), STRAKE_CONSTANT(WORD),
     STRAKE_CONSTANT(WINDOW), STRAKE_CONSTANT(NODE_BYTES), STRAKE_CONSTANT(SM),
     STRAKE_CONSTANT(CARRIES_KEYS), STRAKE_CONSTANT(STRIDED_KEYS), STRAKE_CONSTANT(STAGE_BYTES),
     STRAKE_CONSTANT(ENTRY_BYTES), STRAKE_CONSTANT(VALUE_UNIT), STRAKE_CONSTANT(VALUE_UNITS),
     STRAKE_CONSTANT(STRIDED_VALUES), STRAKE_CONSTANT(INDEXED), STRAKE_CONSTANT(PREFETCHES)}};

static const strake_kernel_text ahead_text = {
    "cuda cuts of a merge",
    (const char *const[]){STRAKE_ORDER_FILES, strake_text_cuda_merge_cuts,
                          strake_text_cuda_merge_ahead, NULL},
    {STRAKE_CONSTANT(KEEPS), STRAKE_CONSTANT(SEARCH_LANES)}};

static void describe_job(const strake_merge_job *job, uint32_t *constants) {
  const strake_order *order = &job->order;
  constants[KEEPS] = (strake_keeps_a(job->keep) ? STRAKE_KEEPS_A : 0) |
                     (strake_keeps_b(job->keep) ? STRAKE_KEEPS_B : 0) |
                     (strake_keeps_pairs(job->keep) ? STRAKE_KEEPS_PAIR : 0) |
                     (job->keep == STRAKE_MERGE_ALL ? STRAKE_KEEPS_PARTNER : 0);
  constants[STRIDED_KEYS] =
      strake_any_strided((strake_view[]){job->a_keys, job->b_keys, job->keys}, 3);
  /* A real is held as its rank, which has lost the sign of a zero. */
  constants[CARRIES_KEYS] = job->keep == STRAKE_MERGE_ALL && job->keys.kind == STRAKE_VIEW_ARRAY &&
                            !job->values.kind && strake_type_size(order->key_type) <= 4 &&
                            (order->less || strake_type_is_integer(order->key_type));
  if (!job->values.kind) return;
  constants[VALUE_UNIT] = (uint32_t)strake_min(strake_type_align(job->values.type), 16);
  constants[VALUE_UNITS] = (uint32_t)strake_type_size(job->values.type) / constants[VALUE_UNIT];
  constants[STRIDED_VALUES] =
      strake_any_strided((strake_view[]){job->a_values, job->b_values, job->values}, 3);
  constants[INDEXED] = (job->a_values.kind == STRAKE_VIEW_INDEX ? STRAKE_KEEPS_A : 0) |
                       (job->b_values.kind == STRAKE_VIEW_INDEX ? STRAKE_KEEPS_B : 0);
}

/* Returns the block's shared memory. */
static size_t lay_out(size_t key_bytes, uint32_t *constants) {
  const size_t warp_items = 32 * (size_t)constants[ITEMS];
  const size_t entry_bytes = constants[CARRIES_KEYS] ? key_bytes : sizeof(uint16_t);
  constants[STAGE_BYTES] =
      (uint32_t)strake_round_up((constants[WARPS] * warp_items + 2) * key_bytes + 64, LINE_BYTES);
  constants[ENTRY_BYTES] = (uint32_t)(warp_items * entry_bytes + 16);
  return constants[STAGE_BYTES] + (size_t)constants[WARPS] * constants[ENTRY_BYTES];
}

/* A row covers many sizes of key, so its tile shrinks where it would not fit. Two warps with one
 * item for each thread always do. */
static size_t fit_tile(const strake_cuda_plan *plan, uint32_t *constants) {
  const uint64_t *settings = plan->row->settings;
  const size_t key_bytes = plan->key.item;
  const size_t items = strake_min(settings[STRAKE_GPU_MERGE_THREAD_BYTES] / key_bytes, MAX_ITEMS);
  constants[WARPS] = (uint32_t)settings[STRAKE_GPU_MERGE_WARPS];
  constants[ITEMS] = items ? (uint32_t)(items - 1) | 1 : 1;
  for (;;) {
    const size_t bytes = lay_out(key_bytes, constants);
    if (constants[STAGE_BYTES] <= MAX_STAGE_BYTES &&
        bytes + STRAKE_MERGE_FIXED_BYTES <= plan->gpu->shared_bytes)
      return bytes;
    if (constants[ITEMS] > 1)
      constants[ITEMS] -= 2;
    else
      constants[WARPS] /= 2;
  }
}

static void apply_row(const strake_cuda_plan *plan, uint32_t *constants) {
  const uint64_t *settings = plan->row->settings;
  const strake_gpu *gpu = plan->gpu;
  const uint32_t sm = constants[SM] = strake_kernel_sm(gpu);
  constants[BLOCKS] =
      strake_resident_blocks(gpu, 32 * (size_t)constants[WARPS], settings[STRAKE_GPU_MERGE_BLOCKS]);
  constants[LOAD] = (uint32_t)strake_min(settings[STRAKE_GPU_MERGE_LOAD], strake_best_load(gpu));
  constants[WORD] =
      (uint32_t)strake_min(gpu->word ? gpu->word : 16, strake_widest_word(gpu->compiler, sm));
  constants[WINDOW] = (uint32_t)settings[STRAKE_GPU_MERGE_WINDOW];
  constants[NODE_BYTES] = LINE_BYTES;
  /* The other operations may keep few of the values. */
  constants[PREFETCHES] = settings[STRAKE_GPU_MERGE_PREFETCH] && constants[VALUE_UNITS] &&
                          constants[KEEPS] & STRAKE_KEEPS_B && !constants[STRIDED_VALUES] &&
                          constants[VALUE_UNIT] * constants[VALUE_UNITS] <= MAX_PREFETCHED_VALUE;
}

static strake_status plan_merge(void *given, strake_cuda_plan *plan) {
  strake_merge_job *job = given;
  const uint64_t *settings = strake_plan_row(plan, strake_merge_key(job));
  uint32_t constants[STRAKE_MAX_CONSTANTS] = {0};
  describe_job(job, constants);
  const size_t shared_bytes = fit_tile(plan, constants);
  apply_row(plan, constants);
  const size_t tile_items = 32 * (size_t)constants[WARPS] * constants[ITEMS];
  const size_t tiles = strake_max(strake_divide_up(job->a_n + job->b_n, tile_items), 1);
  if (tiles > STRAKE_MAX_BLOCKS)
    return STRAKE_UNSUPPORTED("a_n + b_n is past the limit of 2^31 tiles of %zu items", tile_items);

  strake_merge_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_merge_arguments);
  *arguments = (strake_merge_arguments){.a_n = job->a_n,
                                        .b_n = job->b_n,
                                        .capacity = job->capacity,
                                        .a_keys = strake_places_of(job->a_keys),
                                        .b_keys = strake_places_of(job->b_keys),
                                        .keys = strake_places_of(job->keys),
                                        .a_values = strake_places_of(job->a_values),
                                        .b_values = strake_places_of(job->b_values),
                                        .values = strake_places_of(job->values),
                                        .count = strake_column_of(job->count),
                                        .tiles = (uint32_t)tiles,
                                        .tile_items = (uint32_t)tile_items};
  constants[SEARCHED_AHEAD] = settings[STRAKE_GPU_MERGE_SEARCH] == STRAKE_SEARCH_AHEAD;
  if (constants[SEARCHED_AHEAD]) {
    const uint32_t lanes = (uint32_t)settings[STRAKE_GPU_MERGE_LANES];
    /* The set operations are all cut alike. */
    const uint32_t ahead_constants[STRAKE_MAX_CONSTANTS] = {
        [KEEPS] = constants[KEEPS] & STRAKE_KEEPS_PARTNER, [SEARCH_LANES] = lanes};
    strake_launch *ahead = strake_plan_ordered(plan, &ahead_text, ahead_constants, &job->order,
                                               arguments, sizeof *arguments);
    ahead->threads = STRAKE_AHEAD_THREADS;
    ahead->blocks = (uint32_t)strake_divide_up((tiles + 1) * lanes, STRAKE_AHEAD_THREADS);
    strake_plan_workspace(plan, (void *)&arguments->cuts, 2 * (tiles + 1) * sizeof(uint64_t));
  }
  strake_launch *launch =
      strake_plan_ordered(plan, &text, constants, &job->order, arguments, sizeof *arguments);
  launch->threads = 32 * constants[WARPS];
  launch->blocks = (uint32_t)tiles;
  launch->shared_bytes = (uint32_t)shared_bytes;
  if (job->keep == STRAKE_MERGE_ALL) return STRAKE_OK;
  launch->tile_state = &arguments->state;
  plan->tile_state_bytes = strake_tree_nodes(tiles) * LINE_BYTES;
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_merge_job *job = given;
  strake_add_operand(operands, "a_keys", &job->a_keys, job->a_n);
  strake_add_operand(operands, "a_values", &job->a_values, job->a_n);
  strake_add_operand(operands, "b_keys", &job->b_keys, job->b_n);
  strake_add_operand(operands, "b_values", &job->b_values, job->b_n);
  strake_add_operand(operands, "keys", &job->keys, job->capacity);
  strake_add_operand(operands, "values", &job->values, job->capacity);
  strake_add_operand(operands, "count", &job->count, 1);
  strake_add_order_operands(operands, &job->order);
}

strake_status strake_cuda_merge(strake_policy *policy, const strake_merge_job *job) {
  static const strake_planner planner = {list_operands, plan_merge};
  strake_merge_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
