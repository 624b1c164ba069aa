#include "backend/cuda/run.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/key_codes.h"

/* After interface.h, whose structs it uses. */
#include "backend/cuda/kernels/top_k_interface.h"

enum { SM, THREADS, BLOCKS, VECTORS, KEY_BYTES, HAS_LIMIT };

#define TOP_K_KERNEL(name, ...)                                                            \
  {                                                                                        \
    name,                                                                                  \
        (const char *const[]){strake_text_cuda_top_k_interface,                            \
                              strake_text_cuda_bytes,                                      \
                              strake_text_cuda_limit,                                      \
                              strake_text_cuda_global_memory,                              \
                              strake_text_cuda_numbers,                                    \
                              strake_text_cuda_top_k_segments,                             \
                              __VA_ARGS__,                                                 \
                              NULL},                                                       \
    {                                                                                      \
      STRAKE_CONSTANT(SM), STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(BLOCKS),              \
          STRAKE_CONSTANT(VECTORS), STRAKE_CONSTANT(KEY_BYTES), STRAKE_CONSTANT(HAS_LIMIT) \
    }                                                                                      \
  }

static const strake_kernel_text select_text = TOP_K_KERNEL(
    "cuda top_k", strake_text_cuda_warp, strake_text_cuda_early_start,
    strake_text_cuda_top_k_candidates, strake_text_cuda_top_k_filter, strake_text_cuda_top_k);
static const strake_kernel_text chosen_text =
    TOP_K_KERNEL("cuda top_k chosen", strake_text_cuda_top_k_chosen);

/* A block counts its keys in 31 bits, and may have nearly twice `part_items`. */
enum { MOST_PART_ITEMS = 1 << 29, MOST_BLOCKS_PER_PROCESSOR = 256 };

typedef struct plan_arguments {
  strake_top_k_arguments parts, segments;
} plan_arguments;

typedef struct block_shape {
  size_t threads, vectors, blocks;
} block_shape;

static strake_top_k_codes codes_of(const strake_top_k_job *job) {
  const strake_key_codes codes = strake_key_codes_of(job);
  const unsigned shift = strake_type_size(job->keys.type) == 8 ? 0 : 32;
  return (strake_top_k_codes){codes.magnitude >> shift,
                              job->smallest ? 1 : UINT64_MAX,
                              (codes.flip + codes.rotation) >> shift,
                              codes.zero >> shift,
                              codes.zero_span >> shift,
                              codes.nan >> shift,
                              codes.nan_span >> shift};
}

static strake_top_k_arguments arguments_of(const strake_top_k_job *job) {
  const strake_column from = strake_column_of(job->values), to = strake_column_of(job->top_values);
  const size_t layout = 8 | to.bytes | (uintptr_t)from.data | (uintptr_t)to.data |
                        (size_t)from.stride | (size_t)to.stride;
  return (strake_top_k_arguments){
      .n = job->n,
      .k = job->k,
      .pitch = job->pitch,
      .limit = strake_limit_of(job->limit),
      .segments = job->segments,
      .row_length = job->row_length,
      .offset_base = (uint64_t)job->offset_base,
      .offsets = strake_column_of(job->offsets),
      .offsets_are_signed = strake_type_is_signed(job->offsets.type),
      .keys = strake_column_of(job->keys),
      .values = from,
      .top_keys = strake_column_of(job->top_keys),
      .top_values = to,
      .value_unit = strake_view_in_memory(job->values) ? (uint32_t)strake_lowest_bit(layout) : 0,
      .counts_from_segment = job->values.kind == STRAKE_VIEW_POSITION,
      .unsorted = job->unsorted,
      .codes = codes_of(job),
      .chosen = strake_column_of(job->chosen),
      .chosen_are_in_rows = job->chosen_are_in_rows};
}

static strake_launch *plan_kernel(strake_cuda_plan *plan, const strake_kernel_text *text,
                                  block_shape shape, size_t blocks,
                                  strake_top_k_arguments *arguments) {
  strake_launch *launch = strake_plan_kernel(plan, text);
  uint32_t *constants = launch->request.key.constants;
  constants[SM] = strake_kernel_sm(plan->gpu);
  constants[THREADS] = launch->threads = (uint32_t)shape.threads;
  constants[BLOCKS] = (uint32_t)shape.blocks;
  constants[VECTORS] = (uint32_t)shape.vectors;
  constants[KEY_BYTES] = arguments->keys.bytes;
  constants[HAS_LIMIT] = true; /* the kernels test for it, which saves a second compile */
  launch->blocks = (uint32_t)blocks;
  strake_launch_pass(launch, arguments, sizeof *arguments);
  return launch;
}

static strake_launch *plan_selection(strake_cuda_plan *plan, block_shape shape, size_t blocks,
                                     bool is_part, strake_top_k_arguments *arguments) {
  static const uint32_t flags[] = {0, 1};
  const uint64_t *settings = plan->row->settings;
  const size_t wanted = strake_min(settings[STRAKE_GPU_TOP_K_CANDIDATES], 8 * shape.threads);
  arguments->capacity =
      (uint32_t)strake_max(wanted, 2 * strake_floor_power_of_two(2 * arguments->k - 1));
  arguments->prefetch_tiles = (uint32_t)settings[STRAKE_GPU_TOP_K_PREFETCH];
  strake_launch *launch = plan_kernel(plan, &select_text, shape, blocks, arguments);
  launch->shared_bytes = arguments->capacity * (arguments->keys.bytes == 8 ? 12 : 8);
  strake_launch_pass(launch, (void *)&flags[is_part], sizeof *flags);
  return launch;
}

static block_shape tuned_shape(const uint64_t *settings, size_t key_size) {
  const size_t threads = settings[STRAKE_GPU_TRANSFORM_THREADS];
  const size_t blocks = settings[STRAKE_GPU_TOP_K_BLOCKS];
  /* Each item takes a register, or two, and more than these would spill. */
  const size_t words = threads * blocks > 768 ? 16 : 32;
  const size_t bytes =
      strake_min(settings[STRAKE_GPU_TRANSFORM_THREAD_BYTES], words * strake_min(key_size, 4));
  return (block_shape){threads, bytes / 16, blocks};
}

/* Many short segments get smaller blocks, of only a few shapes, since each is a compile. */
static block_shape segment_shape(const strake_gpu *gpu, const strake_top_k_job *job,
                                 block_shape tuned) {
  if (job->segments < 2 * (size_t)gpu->processors) return tuned;
  const size_t bytes = job->n / job->segments * strake_type_size(job->keys.type);
  const size_t threads = bytes <= 8 << 10 && job->k <= 32     ? 32
                         : bytes <= 64 << 10 && job->k <= 512 ? 128
                                                              : tuned.threads;
  if (threads >= tuned.threads) return tuned;
  return (block_shape){
      threads, job->row_length && bytes <= 512 ? 1 : tuned.vectors,
      strake_min(tuned.blocks * tuned.threads / threads, strake_sm_blocks(gpu->sm))};
}

/* Sets how segments are cut, and returns how many parts there may be. */
static size_t cut_into_parts(const strake_cuda_plan *plan, const strake_top_k_job *job,
                             block_shape tuned, strake_top_k_arguments *arguments) {
  const size_t resident = plan->gpu->processors * tuned.blocks;
  const size_t longest = job->row_length ? job->row_length : job->n;
  const size_t least_items =
      plan->row->settings[STRAKE_GPU_TOP_K_PART] / strake_type_size(job->keys.type);
  size_t items = strake_max(least_items, 8 * job->k);
  /* One block reads all a segment's winners, so they should not far outnumber a part's items. */
  while (items < MOST_PART_ITEMS / 2 && longest / items * job->k > 4 * items) items += items / 4;
  if (job->offsets.kind) items = strake_max(items, job->n / (8 * resident));
  arguments->part_items = items = strake_min(items, MOST_PART_ITEMS);

  size_t most = longest / items;
  if (!job->offsets.kind)
    most = strake_min(
        most, strake_max(resident / job->segments, strake_divide_up(longest, MOST_PART_ITEMS)));
  if (most < 2) return 0;
  arguments->most_parts = most;
  return job->offsets.kind ? most : most * job->segments;
}

static strake_status plan_top_k(void *given, strake_cuda_plan *plan) {
  const strake_top_k_job *job = given;
  const size_t size = strake_type_size(job->keys.type);
  const uint64_t *settings =
      strake_plan_row(plan, (strake_tuning_key){.algorithm = STRAKE_TOP_K,
                                                .item = size,
                                                .size = job->n * size,
                                                .type = strake_type_name(job->keys.type)});
  plan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, plan_arguments);
  strake_top_k_arguments *first = &arguments->parts, *last = &arguments->segments;
  *last = arguments_of(job);
  const size_t most_blocks = (size_t)plan->gpu->processors * MOST_BLOCKS_PER_PROCESSOR;
  if (job->chosen.kind) {
    plan->route = "chosen";
    plan_kernel(plan, &chosen_text, (block_shape){.threads = 256},
                strake_min(strake_divide_up(job->segments * job->k, 256), most_blocks), last);
    return STRAKE_OK;
  }

  const block_shape tuned = tuned_shape(settings, size);
  const size_t parts = cut_into_parts(plan, job, tuned, last);
  if (parts) {
    plan->route = "parts";
    *first = *last;
    const size_t winners = parts * job->k;
    strake_plan_workspace_at(plan, &first->winner_keys,
                             strake_plan_workspace(plan, &last->winner_keys, winners * size));
    strake_plan_workspace_at(
        plan, &first->winner_positions,
        strake_plan_workspace(plan, &last->winner_positions, winners * sizeof(uint64_t)));
    plan_selection(plan, tuned, parts, true, first);
  }
  plan_selection(plan, segment_shape(plan->gpu, job, tuned), strake_min(job->segments, most_blocks),
                 false, last)
      ->starts_early = parts && strake_kernel_sm(plan->gpu) >= 90;
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_top_k_job *job = given;
  strake_add_operand(operands, "keys", &job->keys, job->n);
  strake_add_operand(operands, "values", &job->values, job->n);
  strake_add_operand(operands, "top_keys", &job->top_keys, job->outputs);
  strake_add_operand(operands, "top_values", &job->top_values, job->outputs);
  strake_add_operand(operands, "offsets", &job->offsets, job->segments + 1);
  strake_add_operand(operands, "limit", &job->limit, 1);
}

strake_status strake_cuda_top_k(strake_policy *policy, const strake_top_k_job *job) {
  static const strake_planner planner = {list_operands, plan_top_k};
  strake_top_k_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
