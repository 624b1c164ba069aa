#include "backend/cuda/merge_sort_launches.h"

#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum {
  SM,
  THREADS,
  ITEMS,
  BLOCKS,
  SHARED_BYTES,
  WAYS,
  KEYS,
  KEY_BYTES,
  KEY_UNIT,
  VALUES,
  VALUE_BYTES,
  VALUE_UNIT,
  IS_WIDE,
  IS_STRIDED,
  HAS_LIMIT,
  BY_OFFSETS,
  OFFSET_BYTES,
  STRIDED_OFFSETS
};

#define MERGE_SORT_KERNEL(name, ...)                                                          \
  {                                                                                           \
    "cuda merge sort " name,                                                                  \
        (const char *const[]){strake_text_cuda_merge_sort_interface,                          \
                              strake_text_cuda_bytes,                                         \
                              strake_text_cuda_views,                                         \
                              strake_text_cuda_limit,                                         \
                              strake_text_cuda_warp,                                          \
                              strake_text_cuda_early_start,                                   \
                              strake_text_cuda_global_memory,                                 \
                              strake_text_cuda_merge_sort_items,                              \
                              strake_text_cuda_distant_less,                                  \
                              strake_text_cuda_merge_sort_order,                              \
                              strake_text_cuda_merge_sort_long,                               \
                              __VA_ARGS__,                                                    \
                              NULL},                                                          \
    {                                                                                         \
      STRAKE_CONSTANT(SM), STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(ITEMS),                  \
          STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(SHARED_BYTES), STRAKE_CONSTANT(WAYS),      \
          STRAKE_CONSTANT(KEYS), STRAKE_CONSTANT(KEY_BYTES), STRAKE_CONSTANT(KEY_UNIT),       \
          STRAKE_CONSTANT(VALUES), STRAKE_CONSTANT(VALUE_BYTES), STRAKE_CONSTANT(VALUE_UNIT), \
          STRAKE_CONSTANT(IS_WIDE), STRAKE_CONSTANT(IS_STRIDED), STRAKE_CONSTANT(HAS_LIMIT),  \
          STRAKE_CONSTANT(BY_OFFSETS), STRAKE_CONSTANT(OFFSET_BYTES),                         \
          STRAKE_CONSTANT(STRIDED_OFFSETS)                                                    \
    }                                                                                         \
  }

static const strake_kernel_text step_texts[] = {
    [STRAKE_SORT_TILES] = MERGE_SORT_KERNEL(
        "tiles", strake_text_cuda_merge_sort_stage, strake_text_cuda_merge_sort_moves,
        strake_text_cuda_merge_sort_tile, strake_text_cuda_merge_sort_tiles),
    [STRAKE_SORT_SMALL] =
        MERGE_SORT_KERNEL("small", strake_text_cuda_merge_sort_stage,
                          strake_text_cuda_merge_sort_moves, strake_text_cuda_merge_sort_tile,
                          strake_text_cuda_segment_starts, strake_text_cuda_merge_sort_small),
    [STRAKE_FIND_SPLITS] = MERGE_SORT_KERNEL("splits", strake_text_cuda_merge_sort_splits),
    [STRAKE_MERGE_RUNS] =
        MERGE_SORT_KERNEL("pass", strake_text_cuda_merge_sort_stage,
                          strake_text_cuda_merge_sort_moves, strake_text_cuda_merge_sort_pass)};

static const strake_kernel_text segments_text = {
    "cuda merge sort segments",
    (const char *const[]){strake_text_cuda_merge_sort_interface, strake_text_cuda_bytes,
                          strake_text_cuda_early_start, strake_text_cuda_segment_starts,
                          strake_text_cuda_merge_sort_segments, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(OFFSET_BYTES), STRAKE_CONSTANT(STRIDED_OFFSETS)}};

enum {
  MAX_MOVED_KEY = 32,
  MAX_MOVED_VALUE = 8,
  MOST_ITEM_WORDS = 68, /* that a thread holds */
  OTHER_REGISTERS = 24,
  SPLIT_THREADS = 64,
  SEGMENT_THREADS = 256,
  SMALL_THREADS = 512,
  SMALL_SPAN = 64,
  FEW_ITEMS_PER_PROCESSOR = 1024,
  MOST_SMALL_SEGMENTS = 4 * SMALL_THREADS /* since each block reads all their offsets */
};

static uint32_t keys_of(const strake_segmented_sort_job *job) {
  const strake_order *order = &job->order;
  const size_t size = strake_type_size(order->key_type);
  if (order->less) return size > MAX_MOVED_KEY ? STRAKE_KEYS_DISTANT : STRAKE_KEYS_BY_LESS;
  if (strake_type_is_integer(order->key_type))
    return job->bits && job->bits < 8 * size ? STRAKE_KEYS_BIT_RANGE : STRAKE_KEYS_INTEGER;
  if (!order->nans_greatest) return STRAKE_KEYS_REAL;
  return order->descending ? STRAKE_KEYS_NANS_FIRST : STRAKE_KEYS_NANS_LAST;
}

static uint32_t values_of(const strake_segmented_sort_job *job) {
  switch (job->values.kind) {
    case STRAKE_VIEW_NONE: return STRAKE_VALUES_NONE;
    case STRAKE_VIEW_INDEX: return STRAKE_VALUES_INDEX;
    case STRAKE_VIEW_POSITION: return STRAKE_VALUES_POSITION;
    default:
      return strake_type_size(job->values.type) > MAX_MOVED_VALUE ? STRAKE_VALUES_DISTANT
                                                                  : STRAKE_VALUES_CARRIED;
  }
}

static uint32_t unit_of(size_t size, strake_view in, strake_view out) {
  return (uint32_t)strake_widest_unit(size | (uintptr_t)in.data | (size_t)in.stride |
                                      (uintptr_t)out.data | (size_t)out.stride);
}

static size_t item_words(const strake_merge_sort_shape *shape) {
  return strake_divide_up(shape->moved_key_bytes, 4) +
         strake_divide_up(shape->moved_value_bytes, 4);
}

static size_t shared_bytes(const strake_merge_sort_shape *shape) {
  return (size_t)shape->threads * (shape->items * item_words(shape) * 4 + 10) + 192;
}

static size_t thread_registers(const strake_merge_sort_shape *shape) {
  return (shape->items + 3) * item_words(shape) + OTHER_REGISTERS;
}

/* Cuts the row's settings to what the registers and shared memory hold. */
static void fit_block(const strake_gpu *gpu, const uint64_t *settings, uint64_t threads,
                      uint64_t items, strake_merge_sort_shape *shape) {
  enum { REGISTERS = 64 << 10, RESERVED_BYTES = 1024 };
  items = strake_min(items, MOST_ITEM_WORDS / item_words(shape));
  shape->items = (uint32_t)(items - 1) | 1;
  shape->threads = (uint32_t)threads;
  shape->ways = (uint32_t)settings[STRAKE_GPU_MERGE_SORT_WAYS];
  while (shared_bytes(shape) > gpu->shared_bytes ||
         shape->threads * thread_registers(shape) > REGISTERS)
    shape->threads /= 2;
  const uint32_t sm = strake_kernel_sm(gpu);
  size_t blocks =
      strake_min(settings[STRAKE_GPU_MERGE_SORT_BLOCKS], strake_sm_threads(sm) / shape->threads);
  blocks = strake_min(blocks, REGISTERS / (shape->threads * thread_registers(shape)));
  blocks = strake_min(
      blocks, (gpu->shared_bytes + RESERVED_BYTES) / (shared_bytes(shape) + RESERVED_BYTES));
  shape->blocks = (uint32_t)blocks;
}

strake_merge_sort_shape strake_shape_merge_sort(strake_cuda_plan *plan,
                                                const strake_segmented_sort_job *job) {
  const size_t key_bytes = strake_type_size(job->keys.type);
  const size_t value_bytes = strake_type_size(job->sorted_values.type);
  strake_merge_sort_shape shape = {
      .keys = keys_of(job),
      .key_bytes = (uint32_t)key_bytes,
      .key_unit = unit_of(key_bytes, job->keys, job->sorted_keys),
      .values = values_of(job),
      .value_bytes = (uint32_t)value_bytes,
      .value_unit = unit_of(value_bytes, job->values, job->sorted_values),
      /* An index may go up to a tile past n. */
      .is_wide = job->n > UINT32_MAX - UINT16_MAX,
      .is_strided = job->keys.kind == STRAKE_VIEW_STRIDED ||
                    job->sorted_keys.kind == STRAKE_VIEW_STRIDED ||
                    job->values.kind == STRAKE_VIEW_STRIDED ||
                    job->sorted_values.kind == STRAKE_VIEW_STRIDED};
  const uint32_t index_bytes = shape.is_wide ? 8 : 4;
  shape.moved_key_bytes = shape.keys == STRAKE_KEYS_DISTANT ? index_bytes : shape.key_bytes;
  shape.moved_value_bytes = shape.values >= STRAKE_VALUES_INDEX ? index_bytes : shape.value_bytes;
  const size_t item = 4 * item_words(&shape);
  const size_t length = job->row_length ? job->row_length : strake_divide_up(job->n, job->segments);
  const uint64_t *settings =
      strake_plan_row(plan, (strake_tuning_key){.algorithm = STRAKE_SORT_SEGMENTS,
                                                .item = item,
                                                .size = length * item,
                                                .type = strake_type_name(job->keys.type),
                                                .op = job->order.less});
  uint64_t threads = settings[STRAKE_GPU_MERGE_SORT_THREADS],
           items = settings[STRAKE_GPU_MERGE_SORT_ITEMS];
  if (job->offsets.kind && job->segments <= MOST_SMALL_SEGMENTS) {
    fit_block(plan->gpu, settings, SMALL_THREADS, items, &shape);
    const size_t capacity = (size_t)shape.threads * shape.items, head_bytes = capacity / 8 + 32;
    shape.is_small =
        job->n <= capacity && shared_bytes(&shape) + head_bytes <= plan->gpu->shared_bytes;
  }
  if (shape.is_small) return shape;
  /* A row's tile is for a full GPU. With SMs to spare, more threads with less to do end sooner, but
   * not if that takes a pass which one tile would save. */
  if (!job->offsets.kind && job->n <= (size_t)plan->gpu->processors * FEW_ITEMS_PER_PROCESSOR) {
    const uint64_t half = strake_max(items / 2 | 1, 3);
    threads = strake_max(threads, SMALL_THREADS);
    if (length <= threads * half || length > threads * items) items = half;
  }
  fit_block(plan->gpu, settings, threads, items, &shape);
  return shape;
}

strake_launch *strake_plan_merge_sort_step(strake_cuda_plan *plan, strake_merge_sort_step step,
                                           strake_segmented_sort_job *job,
                                           const strake_merge_sort_shape *shape, size_t tiles,
                                           strake_merge_sort_arguments *arguments) {
  strake_launch *launch = strake_plan_kernel(plan, &step_texts[step]);
  /* The kernels order built-in keys by themselves, so that types of one size share them. */
  const strake_order unused = {.key_type = STRAKE_U32};
  strake_bind_order(job->order.less ? &job->order : &unused, &launch->request.binding);
  uint32_t *constants = launch->request.key.constants;
  constants[SM] = strake_kernel_sm(plan->gpu);
  constants[WAYS] = shape->ways;
  constants[KEYS] = shape->keys;
  constants[KEY_BYTES] = shape->key_bytes;
  constants[KEY_UNIT] = shape->key_unit;
  constants[IS_WIDE] = shape->is_wide;
  constants[HAS_LIMIT] = true; /* a block tests for one, which saves a compile */
  constants[BY_OFFSETS] = job->offsets.kind != STRAKE_VIEW_NONE;
  if (step == STRAKE_FIND_SPLITS) {
    constants[THREADS] = launch->threads = SPLIT_THREADS;
    constants[VALUE_UNIT] = 1;
    constants[IS_STRIDED] = shape->is_strided && shape->keys == STRAKE_KEYS_DISTANT;
    tiles = strake_divide_up(tiles, (size_t)SPLIT_THREADS / 32 * STRAKE_SPLITS_IN_WARP);
  } else {
    constants[THREADS] = launch->threads = shape->threads;
    constants[ITEMS] = shape->items;
    constants[BLOCKS] = shape->blocks;
    constants[SHARED_BYTES] = launch->shared_bytes = (uint32_t)shared_bytes(shape);
    constants[VALUES] = shape->values;
    constants[VALUE_BYTES] = shape->value_bytes;
    constants[VALUE_UNIT] = shape->value_unit;
    constants[IS_STRIDED] = shape->is_strided;
  }
  launch->blocks = (uint32_t)tiles;
  launch->starts_early =
      constants[SM] >= 90 && !shape->is_small && (step != STRAKE_SORT_TILES || job->offsets.kind);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, job->order.context, job->order.contexts);
  return launch;
}

static void pass_offsets(strake_launch *launch, const strake_segmented_sort_job *job,
                         strake_offset_arguments *offsets) {
  *offsets = (strake_offset_arguments){.offsets = job->offsets.data,
                                       .offset_stride = job->offsets.stride,
                                       .offset_base = (uint64_t)job->offset_base,
                                       .segments = job->segments};
  uint32_t *constants = launch->request.key.constants;
  constants[OFFSET_BYTES] = (uint32_t)strake_type_size(job->offsets.type);
  constants[STRIDED_OFFSETS] = job->offsets.kind == STRAKE_VIEW_STRIDED;
  strake_launch_pass(launch, offsets, sizeof *offsets);
}

void strake_plan_merge_sort_segments(strake_cuda_plan *plan, const strake_segmented_sort_job *job,
                                     strake_merge_sort_arguments *arguments,
                                     strake_offset_arguments *offsets) {
  strake_launch *launch = strake_plan_kernel(plan, &segments_text);
  launch->request.key.constants[THREADS] = launch->threads = SEGMENT_THREADS;
  launch->blocks = (uint32_t)strake_min(strake_divide_up(job->segments, SEGMENT_THREADS),
                                        (size_t)plan->gpu->processors * 32);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  pass_offsets(launch, job, offsets);
}

void strake_plan_small_merge_sort(strake_cuda_plan *plan, strake_segmented_sort_job *job,
                                  const strake_merge_sort_shape *shape,
                                  strake_merge_sort_arguments *arguments,
                                  strake_offset_arguments *offsets) {
  arguments->span_items = SMALL_SPAN;
  pass_offsets(strake_plan_merge_sort_step(plan, STRAKE_SORT_SMALL, job, shape,
                                           job->n / SMALL_SPAN + 1, arguments),
               job, offsets);
}
