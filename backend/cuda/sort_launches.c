#include "backend/cuda/sort_launches.h"

#include "embedded.h"
#include "policy/arithmetic.h"

enum {
  SM,
  THREADS,
  ITEMS,
  BLOCKS,
  SHARED_BYTES,
  KEY_BYTES,
  ORDER,
  VALUE_BYTES,
  VALUE_UNIT,
  VALUE_WORDS,
  HAS_RECORDS,
  IS_WIDE,
  HAS_LIMIT,
  SCRAMBLES,
  WORD_BYTES,
  MAY_ARRANGE,
  UNIT_BYTES,
  ITEM_UNITS
};

#define SORT_KERNEL(name, ...)                                                                   \
  {                                                                                              \
    "cuda sort " name,                                                                           \
        (const char *const[]){strake_text_cuda_sort_interface,                                   \
                              strake_text_cuda_bytes,                                            \
                              strake_text_cuda_limit,                                            \
                              strake_text_cuda_warp,                                             \
                              strake_text_cuda_early_start,                                      \
                              strake_text_cuda_global_memory,                                    \
                              strake_text_cuda_sort_order,                                       \
                              strake_text_cuda_sort_items,                                       \
                              __VA_ARGS__,                                                       \
                              NULL},                                                             \
    {                                                                                            \
      STRAKE_CONSTANT(SM), STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(ITEMS),                     \
          STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(SHARED_BYTES), STRAKE_CONSTANT(KEY_BYTES),    \
          STRAKE_CONSTANT(ORDER), STRAKE_CONSTANT(VALUE_BYTES), STRAKE_CONSTANT(VALUE_UNIT),     \
          STRAKE_CONSTANT(VALUE_WORDS), STRAKE_CONSTANT(HAS_RECORDS), STRAKE_CONSTANT(IS_WIDE),  \
          STRAKE_CONSTANT(HAS_LIMIT), STRAKE_CONSTANT(SCRAMBLES), STRAKE_CONSTANT(WORD_BYTES),   \
          STRAKE_CONSTANT(MAY_ARRANGE), STRAKE_CONSTANT(UNIT_BYTES), STRAKE_CONSTANT(ITEM_UNITS) \
    }                                                                                            \
  }

static const strake_kernel_text block_text =
    SORT_KERNEL("block", strake_text_cuda_sort_block_ranks, strake_text_cuda_sort_block);
static const strake_kernel_text histogram_text =
    SORT_KERNEL("histogram", strake_text_cuda_sort_sample, strake_text_cuda_sort_plan,
                strake_text_cuda_sort_histogram);
static const strake_kernel_text arrange_text =
    SORT_KERNEL("arrange", strake_text_cuda_sort_arrange);
static const strake_kernel_text passes_text =
    SORT_KERNEL("passes", strake_text_cuda_sort_tile, strake_text_cuda_sort_look_back,
                strake_text_cuda_sort_rank, strake_text_cuda_sort_proof,
                strake_text_cuda_sort_write, strake_text_cuda_sort_passes);
static const strake_kernel_text windows_text =
    SORT_KERNEL("windows", strake_text_cuda_sort_edges, strake_text_cuda_sort_windows);
static const strake_kernel_text ties_text = SORT_KERNEL("ties", strake_text_cuda_sort_ties);
static const strake_kernel_text gather_text =
    SORT_KERNEL("gather", strake_text_cuda_sort_block_ranks, strake_text_cuda_sort_gather);

enum {
  PASS_THREADS = 2 * STRAKE_SORT_BINS,
  CURSOR_BYTES = PASS_THREADS / 32 * (STRAKE_SORT_BINS + 32) * 4,
  WINDOW = STRAKE_WINDOW_THREADS * STRAKE_WINDOW_ITEMS
};

/* A block for each `block_items` of the n, up to `blocks` on each multiprocessor. */
typedef struct geometry {
  size_t threads, items, shared_bytes;
  size_t block_items, blocks;
} geometry;

static strake_launch *plan_kernel(strake_cuda_plan *plan, const strake_kernel_text *text,
                                  const strake_sort_shape *shape, geometry sizes,
                                  strake_sort_arguments *arguments) {
  const strake_gpu *gpu = plan->gpu;
  strake_launch *launch = strake_plan_kernel(plan, text);
  uint32_t *constants = launch->request.key.constants;
  constants[SM] = strake_kernel_sm(gpu);
  constants[THREADS] = launch->threads = (uint32_t)sizes.threads;
  constants[ITEMS] = (uint32_t)sizes.items;
  constants[BLOCKS] = (uint32_t)sizes.blocks;
  constants[SHARED_BYTES] = launch->shared_bytes = (uint32_t)sizes.shared_bytes;
  constants[KEY_BYTES] = shape->key_bytes;
  constants[ORDER] = shape->order;
  constants[VALUE_BYTES] = shape->value_bytes;
  constants[VALUE_UNIT] = shape->value_unit;
  constants[VALUE_WORDS] = shape->value_words;
  constants[HAS_RECORDS] = shape->has_records;
  constants[IS_WIDE] = shape->is_wide;
  constants[HAS_LIMIT] = shape->has_limit;
  constants[MAY_ARRANGE] = shape->arranged_bytes != 0;
  launch->blocks = (uint32_t)strake_min(strake_divide_up(arguments->n, sizes.block_items),
                                        gpu->processors * sizes.blocks);
  launch->starts_early = constants[SM] >= 90 && text != &block_text && text != &histogram_text;
  strake_launch_pass(launch, arguments, sizeof *arguments);
  return launch;
}

/* Shrinks a thread's items until a block's, after `fixed_bytes`, fit in shared memory. */
static geometry fit_tile(const strake_gpu *gpu, const strake_sort_shape *shape, size_t items,
                         size_t fixed_bytes, bool must_be_odd) {
  const size_t row_bytes = PASS_THREADS * strake_sort_item_bytes(shape);
  items = strake_max(strake_min(items, (gpu->shared_bytes - fixed_bytes) / row_bytes), 1);
  if (must_be_odd) items = (items - 1) | 1;
  return (geometry){PASS_THREADS, items, fixed_bytes + items * row_bytes, PASS_THREADS * items, 1};
}

bool strake_plan_block_sort(strake_cuda_plan *plan, const strake_sort_shape *shape,
                            strake_sort_arguments *arguments) {
  const size_t most = plan->row->settings[STRAKE_GPU_SORT_ONE_BLOCK];
  const geometry sizes =
      fit_tile(plan->gpu, shape, strake_divide_up(most, PASS_THREADS), CURSOR_BYTES + 256, false);
  if (arguments->n > strake_min(most, sizes.block_items)) return false;
  plan_kernel(plan, &block_text, shape, sizes, arguments);
  return true;
}

/* The registers that a thread can give to its items, of the 128 that it has, without a spill. */
static size_t item_registers(const strake_sort_shape *shape) { return shape->is_wide ? 64 : 82; }

static geometry choose_tile(const strake_cuda_plan *plan, const strake_sort_shape *shape) {
  const size_t bytes =
      strake_min(plan->row->settings[STRAKE_GPU_SORT_THREAD_BYTES], 4 * item_registers(shape));
  const size_t bin_bytes = 16 + (shape->is_wide ? 16 : 8);
  return fit_tile(plan->gpu, shape, bytes / strake_sort_item_bytes(shape),
                  CURSOR_BYTES + STRAKE_SORT_BINS * bin_bytes + 640, true);
}

/* It never sees the values, so one kernel serves them all. */
static void plan_histogram(strake_cuda_plan *plan, strake_sort_shape shape,
                           strake_sort_arguments *arguments) {
  shape.value_bytes = shape.value_words = shape.arranged_bytes = 0;
  shape.value_unit = 1;
  shape.has_records = false;
  const size_t copy_bytes = (size_t)shape.key_bytes * STRAKE_SORT_BINS * 4;
  const size_t room = strake_floor_power_of_two(plan->gpu->shared_bytes - 1024);
  const geometry sizes = {1024, 0, strake_min(32 * copy_bytes, room), 4096, 1};
  plan_kernel(plan, &histogram_text, &shape, sizes, arguments);
}

static void pass_large_values(strake_launch *launch, const strake_sort_shape *shape,
                              strake_arrange_arguments *arrange) {
  launch->request.key.constants[UNIT_BYTES] = shape->arranged_unit;
  launch->request.key.constants[ITEM_UNITS] = shape->arranged_bytes / shape->arranged_unit;
  strake_launch_pass(launch, arrange, sizeof *arrange);
}

static void plan_arrange(strake_cuda_plan *plan, const strake_sort_shape *shape,
                         strake_sort_arguments *arguments, strake_arrange_arguments *arrange) {
  const size_t items = shape->arranged_bytes > 16 ? 4 : 8, tile = items * STRAKE_SORT_BINS;
  const geometry sizes = {STRAKE_SORT_BINS, items, tile * shape->arranged_bytes, tile, 4};
  pass_large_values(plan_kernel(plan, &arrange_text, shape, sizes, arguments), shape, arrange);
}

static void plan_round(strake_cuda_plan *plan, const strake_sort_shape *shape, geometry tile,
                       size_t round, strake_sort_arguments *arguments) {
  static const uint32_t numbers[] = {0, 1};
  strake_launch *launch = plan_kernel(plan, &passes_text, shape, tile, arguments);
  launch->request.key.constants[SCRAMBLES] = plan->gpu->scrambles_ranks;
  strake_launch_pass(launch, (void *)&numbers[round], sizeof *numbers);
}

static void plan_windows(strake_cuda_plan *plan, const strake_sort_shape *shape,
                         strake_sort_arguments *arguments) {
  /* Only in a large sort are the windows narrow enough to leave room for an index in four bytes. */
  const size_t word_bytes =
      shape->key_bytes == 4 && (!shape->value_bytes || arguments->n >= 1 << 25) ? 4 : 8;
  const size_t shared_bytes = WINDOW * (word_bytes + 4 * (size_t)shape->value_words) + (24 << 10);
  const size_t by_registers = shape->value_bytes && word_bytes == 8   ? 2
                              : shape->value_bytes || word_bytes == 8 ? 3
                                                                      : 4;
  const size_t blocks = strake_min(by_registers, plan->gpu->shared_bytes / shared_bytes);
  if (blocks == 0) return;
  const geometry sizes = {STRAKE_WINDOW_THREADS, 0, shared_bytes, 2048, blocks};
  plan_kernel(plan, &windows_text, shape, sizes, arguments)->request.key.constants[WORD_BYTES] =
      (uint32_t)word_bytes;
  arguments->features |= STRAKE_SORT_WINDOWS | (shape->arranged_bytes ? STRAKE_SORT_BUCKETS : 0);
  arguments->window_bits =
      (uint32_t)(8 * word_bytes - (shape->value_bytes ? STRAKE_WINDOW_INDEX_BITS : 0));
}

static void plan_ties(strake_cuda_plan *plan, const strake_sort_shape *shape,
                      strake_sort_arguments *arguments) {
  plan_kernel(plan, &ties_text, shape, (geometry){256, 8, 0, 2048, 32}, arguments);
  arguments->features |= STRAKE_SORT_TIES;
}

void strake_plan_sort_passes(strake_cuda_plan *plan, const strake_sort_shape *shape,
                             strake_sort_arguments *arguments, strake_arrange_arguments *arrange) {
  const uint64_t *settings = plan->row->settings;
  const geometry tile = choose_tile(plan, shape);
  arguments->tile_items = (uint32_t)tile.block_items;
  arguments->tiles = (uint32_t)strake_divide_up(arguments->n, tile.block_items);
  if (settings[STRAKE_GPU_SORT_RANKS] == STRAKE_RANK_BY_ATOMICS)
    arguments->features = STRAKE_SORT_ATOMIC_RANKS;

  if (settings[STRAKE_GPU_SORT_PREFETCH]) arguments->features |= STRAKE_SORT_PREFETCH;

  plan_histogram(plan, *shape, arguments);
  if (shape->arranged_bytes) plan_arrange(plan, shape, arguments, arrange);
  plan_round(plan, shape, tile, 0, arguments);
  if (!settings[STRAKE_GPU_SORT_SHORTCUTS] || shape->key_bytes < 4 || shape->is_wide ||
      shape->order == STRAKE_ORDER_BIT_RANGE)
    return;
  plan_windows(plan, shape, arguments);
  if (shape->key_bytes == 8) plan_ties(plan, shape, arguments);
  if (arguments->features & (STRAKE_SORT_WINDOWS | STRAKE_SORT_TIES))
    plan_round(plan, shape, tile, 1, arguments);
}

void strake_plan_sort_gather(strake_cuda_plan *plan, const strake_sort_shape *shape,
                             strake_sort_arguments *arguments, strake_arrange_arguments *arrange) {
  const geometry sizes = {STRAKE_SORT_BINS, 0, 0, STRAKE_GATHER_TILE, 4};
  strake_launch *launch = plan_kernel(plan, &gather_text, shape, sizes, arguments);
  /* Blocks that start in order keep to one part of the output, and so to what L2 holds. */
  launch->blocks = (uint32_t)strake_divide_up(arguments->n, STRAKE_GATHER_TILE);
  pass_large_values(launch, shape, arrange);
}
