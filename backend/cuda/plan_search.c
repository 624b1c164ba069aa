#include "backend/cuda/plan_order.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"
#include "tuning/order_keys.h"

enum {
  LOWER_BYTES,
  UPPER_BYTES,
  NEEDLES_ARE_INDICES,
  IS_STRIDED,
  IS_WIDE,
  SAMPLE_GAP,
  HAS_LIMIT,
  SEARCH_LANES,
  THREADS = SEARCH_LANES,
  NEEDLES,
  TOGETHER,
  BLOCKS,
  TABLE_BYTES,
  SEARCHED_AHEAD,
  SM
};
enum {
  MAX_NEEDLES = 16,
  FIXED_BYTES = 256,
  MAX_SAMPLED_KEY = 16,
  SAMPLED_BYTES = 64,       /* that memory reads at once, and so that one sample stands for */
  NEEDLE_SAVES_BYTES = 256, /* of random reads, which pays for sampling as many */
  SAMPLE_BLOCKS = 8         /* for each SM */
};

#define SHARED_CONSTANTS                                                                           \
  STRAKE_CONSTANT(LOWER_BYTES), STRAKE_CONSTANT(UPPER_BYTES),                                      \
      STRAKE_CONSTANT(NEEDLES_ARE_INDICES), STRAKE_CONSTANT(IS_STRIDED), STRAKE_CONSTANT(IS_WIDE), \
      STRAKE_CONSTANT(SAMPLE_GAP), STRAKE_CONSTANT(HAS_LIMIT)
#define SHARED_FILES STRAKE_ORDER_FILES, strake_text_cuda_limit, strake_text_cuda_search_needles

static const strake_kernel_text text = {
    "cuda search",
    (const char *const[]){SHARED_FILES, strake_text_cuda_global_memory, strake_text_cuda_numbers,
                          strake_text_cuda_warp, strake_text_cuda_search_table,
                          strake_text_cuda_search_marks, strake_text_cuda_search, NULL},
    {SHARED_CONSTANTS, STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(NEEDLES),
     STRAKE_CONSTANT(TOGETHER), STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(TABLE_BYTES),
     STRAKE_CONSTANT(SEARCHED_AHEAD), STRAKE_CONSTANT(SM)}};

static const strake_kernel_text ahead_text = {
    "cuda bounds of a search",
    (const char *const[]){SHARED_FILES, strake_text_cuda_search_ahead, NULL},
    {SHARED_CONSTANTS, STRAKE_CONSTANT(SEARCH_LANES)}};

static bool samples_pay(const strake_search_job *job, const strake_cuda_plan *plan) {
  const size_t key_bytes = plan->key.item;
  return job->needles.kind != STRAKE_VIEW_INDEX && key_bytes <= MAX_SAMPLED_KEY &&
         job->sorted_n >= plan->row->settings[STRAKE_GPU_SEARCH_SAMPLES_FROM] / key_bytes &&
         job->n >= job->sorted_n / (NEEDLE_SAVES_BYTES / key_bytes);
}

static void plan_ahead(strake_search_job *job, strake_cuda_plan *plan, size_t tiles,
                       uint32_t *constants) {
  strake_search_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_search_arguments);
  constants[SEARCH_LANES] = (uint32_t)plan->row->settings[STRAKE_GPU_SEARCH_LANES];
  strake_launch *launch =
      strake_plan_ordered(plan, &ahead_text, constants, &job->order, arguments, sizeof *arguments);
  launch->threads = STRAKE_AHEAD_THREADS;
  launch->blocks = arguments->bound_blocks =
      (uint32_t)strake_divide_up((tiles + 1) * constants[SEARCH_LANES], STRAKE_AHEAD_THREADS);
  strake_plan_workspace(plan, (void *)&arguments->bounds, 2 * (tiles + 1) * sizeof(uint64_t));
  if (!constants[SAMPLE_GAP]) return;
  launch->blocks += SAMPLE_BLOCKS * plan->gpu->processors;
  strake_plan_workspace(plan, (void *)&arguments->has_samples, sizeof(uint32_t));
  strake_plan_workspace(plan, (void *)&arguments->samples,
                        job->sorted_n / constants[SAMPLE_GAP] * plan->key.item);
}

static strake_status plan_search(void *given, strake_cuda_plan *plan) {
  strake_search_job *job = given;
  const strake_gpu *gpu = plan->gpu;
  const uint64_t *settings =
      strake_plan_row(plan, strake_order_key(STRAKE_SEARCH, &job->order, job->n));
  const size_t key_bytes = plan->key.item, threads = settings[STRAKE_GPU_TRANSFORM_THREADS];
  const size_t needles = strake_floor_power_of_two(strake_min(
      settings[STRAKE_GPU_TRANSFORM_THREAD_BYTES] / strake_max(key_bytes, 4), MAX_NEEDLES));
  const size_t tiles = strake_divide_up(job->n, threads * needles);
  if (tiles > STRAKE_MAX_BLOCKS)
    return STRAKE_UNSUPPORTED("n is past the limit of 2^31 tiles of %zu items", threads * needles);
  const uint32_t resident =
      strake_resident_blocks(gpu, threads, settings[STRAKE_GPU_SEARCH_BLOCKS]);
  const size_t blocks = strake_max(strake_min(tiles, (size_t)resident * gpu->processors), 1);

  strake_search_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_search_arguments);
  *arguments = (strake_search_arguments){
      .n = job->n,
      .sorted_n = job->sorted_n,
      .limit = strake_limit_of(job->limit),
      .sorted_limit = strake_limit_of(job->sorted_limit),
      .needles = strake_places_of(job->needles),
      .sorted = strake_places_of(job->sorted),
      .lower = strake_places_of(job->lower),
      .upper = strake_places_of(job->upper),
      .most_key = job->needles.kind == STRAKE_VIEW_INDEX ? strake_type_most(job->sorted.type) : 0,
      .descending = job->order.descending,
      .tile_needles = (uint32_t)(threads * needles),
      .table_items = (uint32_t)strake_min(strake_max(job->n / blocks, threads), UINT32_MAX)};
  const bool searches_ahead = settings[STRAKE_GPU_SEARCH_SEARCH] == STRAKE_SEARCH_AHEAD;
  uint32_t constants[STRAKE_MAX_CONSTANTS] = {
      [LOWER_BYTES] = (uint32_t)strake_type_size(job->lower.type),
      [UPPER_BYTES] = (uint32_t)strake_type_size(job->upper.type),
      [NEEDLES_ARE_INDICES] = job->needles.kind == STRAKE_VIEW_INDEX,
      [IS_STRIDED] =
          strake_any_strided((strake_view[]){job->needles, job->sorted, job->lower, job->upper}, 4),
      [IS_WIDE] = job->sorted_n > INT32_MAX,
      [SAMPLE_GAP] = searches_ahead && samples_pay(job, plan)
                         ? (uint32_t)strake_floor_power_of_two(SAMPLED_BYTES / key_bytes)
                         : 0,
      [HAS_LIMIT] = job->limit.kind || job->sorted_limit.kind};
  if (searches_ahead) plan_ahead(job, plan, tiles, constants);

  constants[THREADS] = (uint32_t)threads;
  constants[NEEDLES] = (uint32_t)needles;
  constants[TOGETHER] = (uint32_t)strake_min(settings[STRAKE_GPU_SEARCH_TOGETHER], needles);
  constants[BLOCKS] = resident;
  constants[TABLE_BYTES] =
      (uint32_t)strake_min(settings[STRAKE_GPU_SEARCH_TABLE], gpu->shared_bytes - FIXED_BYTES);
  constants[SEARCHED_AHEAD] = searches_ahead;
  constants[SM] = strake_kernel_sm(gpu);
  strake_launch *launch =
      strake_plan_ordered(plan, &text, constants, &job->order, arguments, sizeof *arguments);
  launch->threads = (uint32_t)threads;
  launch->blocks = (uint32_t)blocks;
  launch->shared_bytes = constants[TABLE_BYTES];
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_search_job *job = given;
  strake_add_operand(operands, "needles", &job->needles, job->n);
  strake_add_operand(operands, "sorted", &job->sorted, job->sorted_n);
  strake_add_operand(operands, "lower", &job->lower, job->n);
  strake_add_operand(operands, "upper", &job->upper, job->n);
  strake_add_operand(operands, "limit", &job->limit, 1);
  strake_add_operand(operands, "sorted_limit", &job->sorted_limit, 1);
  strake_add_order_operands(operands, &job->order);
}

strake_status strake_cuda_search(strake_policy *policy, const strake_search_job *job) {
  static const strake_planner planner = {list_operands, plan_search};
  strake_search_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
