/* Cuts a segmented sort into tiles and passes, and lays out its scratch. The offsets are not known
 * here, so there are passes and buffers for one segment of all the items. */
#include "backend/cuda/merge_sort_launches.h"
#include "backend/cuda/plan_gather.h"
#include "backend/cuda/run.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

typedef struct plan_arguments {
  strake_merge_sort_arguments sort;
  strake_offset_arguments offsets;
  strake_gather_arguments key_copy, value_copy;
} plan_arguments;

/* merge_sort_order.cu has the formulas. */
static void set_order(const strake_segmented_sort_job *job, strake_merge_sort_arguments *sort) {
  const strake_type type = job->order.key_type;
  if (job->order.less) return;
  sort->flip = job->order.descending ? UINT64_MAX : 0;
  if (!strake_type_is_integer(type))
    sort->mask = strake_infinity_bits(type);
  else if (job->bits)
    sort->mask = UINT64_MAX >> (64 - job->bits) << job->low_bit;
  else if (strake_type_is_signed(type))
    sort->flip ^= (uint64_t)1 << (8 * strake_type_size(type) - 1);
}

/* Distant items are read until the end, so those that an output covers are copied first. */
static void set_aside(strake_cuda_plan *plan, const strake_merge_sort_arguments *sort, size_t size,
                      strake_places *items, strake_gather_arguments *copy) {
  *copy = (strake_gather_arguments){.n = sort->n,
                                    .from = items->data,
                                    .from_stride = items->stride,
                                    .to_stride = (int64_t)size,
                                    .limit = sort->limit};
  strake_plan_gather(plan, copy, size, 0, false);
  strake_plan_workspace_at(plan, &items->data,
                           strake_plan_workspace(plan, &copy->to, sort->n * size));
  items->stride = (int64_t)size;
}

/* Returns the blocks. Rows get padding if that leaves a tile at least three quarters as full. */
static size_t plan_rows(const strake_segmented_sort_job *job, const strake_merge_sort_shape *shape,
                        strake_merge_sort_arguments *sort) {
  const size_t length = job->row_length, capacity = (size_t)shape->threads * shape->items;
  if (length > capacity) {
    sort->row_tiles = (uint32_t)strake_divide_up(length, sort->tile_items);
    sort->long_tiles = (uint32_t)(job->segments * sort->row_tiles);
    return sort->long_tiles;
  }
  size_t pitch = shape->items;
  while (pitch < length) pitch *= 2;
  if (4 * (capacity / pitch) < 3 * (capacity / length)) pitch = length;
  sort->tile_rows = (uint32_t)(capacity / pitch);
  sort->row_padding = (uint32_t)(pitch - length);
  sort->reciprocal = (uint32_t)(UINT32_MAX / length + 1);
  return strake_divide_up(job->segments, sort->tile_rows);
}

/* Returns the blocks. A span leaves room in its tile for all but the longest last segments. */
static size_t plan_offsets(strake_cuda_plan *plan, const strake_segmented_sort_job *job,
                           plan_arguments *arguments) {
  strake_merge_sort_arguments *sort = &arguments->sort;
  const size_t tile = sort->tile_items, mean = strake_divide_up(job->n, job->segments);
  sort->span_items = (uint32_t)(tile - strake_min(4 * mean, tile / 4));
  sort->long_tiles = (uint32_t)(job->n / tile + strake_min(job->n / tile, job->segments));
  const size_t spans = job->n / sort->span_items + 1;
  const size_t first = strake_plan_workspace(plan, &sort->control, sizeof *sort->control);
  strake_plan_workspace(plan, &sort->spans, spans * sizeof *sort->spans);
  strake_plan_workspace(plan, &sort->heads, (job->n / 32 + 2) * sizeof *sort->heads);
  strake_plan_memset(plan, (strake_memset){.first = (void *const *)&sort->control,
                                           .width = 4,
                                           .count = (plan->workspace_bytes - first) / 4});
  strake_plan_workspace(plan, &sort->long_list, sort->long_tiles * sizeof *sort->long_list);
  strake_plan_merge_sort_segments(plan, job, sort, &arguments->offsets);
  return spans;
}

/* An output that has the form of a buffer serves as the second. */
static void plan_buffers(strake_cuda_plan *plan, size_t n, uint32_t passes, size_t bytes,
                         strake_view output, strake_places *first, strake_places *second) {
  if (bytes == 0) return;
  first->stride = second->stride = (int64_t)bytes;
  strake_plan_workspace(plan, &first->data, n * bytes);
  if (output.kind == STRAKE_VIEW_ARRAY && strake_type_size(output.type) == bytes)
    second->data = output.data;
  else if (passes > 1)
    strake_plan_workspace(plan, &second->data, n * bytes);
}

static void plan_passes(strake_cuda_plan *plan, strake_segmented_sort_job *job,
                        const strake_merge_sort_shape *shape, strake_merge_sort_arguments *sort) {
  const size_t longest = job->row_length ? job->row_length : job->n;
  uint32_t passes = 0;
  for (size_t run = sort->tile_items; run < longest; run *= shape->ways) passes++;
  plan_buffers(plan, job->n, passes, shape->moved_key_bytes, job->sorted_keys,
               &sort->buffers[0].keys, &sort->buffers[1].keys);
  plan_buffers(plan, job->n, passes, shape->moved_value_bytes, job->sorted_values,
               &sort->buffers[0].values, &sort->buffers[1].values);
  strake_plan_workspace(plan, &sort->splits, sort->long_tiles * sizeof *sort->splits);
  if (!job->offsets.kind) strake_plan_workspace(plan, &sort->control, sizeof *sort->control);

  /* With offsets most passes find nothing to do, so they start no more blocks than run at once. */
  const size_t resident = (size_t)plan->gpu->processors * shape->blocks;
  const size_t blocks =
      job->offsets.kind ? strake_min(sort->long_tiles, resident) : sort->long_tiles;
  if (plan->row->settings[STRAKE_GPU_MERGE_SORT_PREFETCH])
    sort->prefetch_tiles = (uint32_t)resident;
  strake_plan_repeat(plan, passes, &sort->pass);
  strake_plan_merge_sort_step(plan, STRAKE_FIND_SPLITS, job, shape, sort->long_tiles, sort);
  strake_plan_merge_sort_step(plan, STRAKE_MERGE_RUNS, job, shape, blocks, sort);
}

static strake_status plan_merge_sort(void *given, strake_cuda_plan *plan) {
  strake_segmented_sort_job *job = given;
  const strake_merge_sort_shape shape = strake_shape_merge_sort(plan, job);
  /* Each merge of a pass's first round may leave one thread part empty. */
  const size_t tile_items = (size_t)(shape.threads + 1 - shape.ways / 2) * shape.items / 32 * 32;
  if (job->n / tile_items > STRAKE_MAX_BLOCKS / 4)
    return STRAKE_UNSUPPORTED("n is past the limit of 2^29 tiles of %zu items", tile_items);
  plan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, plan_arguments);
  strake_merge_sort_arguments *sort = &arguments->sort;
  *sort = (strake_merge_sort_arguments){
      .input = {strake_places_of(job->keys), strake_places_of(job->values)},
      .output = {strake_places_of(job->sorted_keys), strake_places_of(job->sorted_values)},
      .n = job->n,
      .limit = strake_limit_of(job->limit),
      .row_length = job->row_length,
      .tile_items = (uint32_t)tile_items};
  set_order(job, sort);
  if (shape.keys == STRAKE_KEYS_DISTANT && job->overwrites_keys)
    set_aside(plan, sort, shape.key_bytes, &sort->input.keys, &arguments->key_copy);
  if (shape.values == STRAKE_VALUES_DISTANT && job->overwrites_values)
    set_aside(plan, sort, shape.value_bytes, &sort->input.values, &arguments->value_copy);

  if (shape.is_small) {
    plan->route = "small";
    strake_plan_small_merge_sort(plan, job, &shape, sort, &arguments->offsets);
    return STRAKE_OK;
  }
  const size_t blocks =
      job->row_length ? plan_rows(job, &shape, sort) : plan_offsets(plan, job, arguments);
  strake_plan_merge_sort_step(plan, STRAKE_SORT_TILES, job, &shape, blocks, sort);
  const bool has_passes = job->row_length ? sort->row_tiles != 0 : job->n > tile_items;
  plan->route = has_passes ? "passes" : "tiles";
  if (has_passes) plan_passes(plan, job, &shape, sort);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_segmented_sort_job *job = given;
  strake_add_operand(operands, "keys", &job->keys, job->n);
  strake_add_operand(operands, "sorted_keys", &job->sorted_keys, job->n);
  strake_add_operand(operands, "values", &job->values, job->n);
  strake_add_operand(operands, "sorted_values", &job->sorted_values, job->n);
  strake_add_operand(operands, "limit", &job->limit, 1);
  strake_add_operand(operands, "offsets", &job->offsets, job->segments + 1);
  strake_add_order_operands(operands, &job->order);
}

strake_status strake_cuda_segmented_sort(strake_policy *policy,
                                         const strake_segmented_sort_job *job) {
  static const strake_planner planner = {list_operands, plan_merge_sort};
  strake_segmented_sort_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
