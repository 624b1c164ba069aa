/* Fits a job to the sort's kernels, and lays out its scratch. */
#include "backend/cuda/plan_gather.h"
#include "backend/cuda/run.h"
#include "backend/cuda/sort_launches.h"
#include "policy/allocator.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

/* Larger values stay where they are while their indices are sorted, and are then gathered. */
enum { MAX_CARRIED_BYTES = 8 };
/* A gather wastes little on larger values, or on so few that L2 holds many of them. */
enum { MAX_ARRANGED_BYTES = 24, LEAST_ARRANGED_TOTAL = 96 << 20 };

/* A status word of four bytes counts up to this. */
static const size_t narrow_items = (size_t)1 << 30;
static const size_t most_items = ((size_t)1 << 39) - 1;

/* The job, and its arrays as bytes. */
typedef struct sort_request {
  strake_sort_job job;
  strake_view keys, sorted_keys, values, sorted_values;
} sort_request;

typedef struct plan_arguments {
  strake_sort_arguments sort;
  strake_gather_arguments gather, copy_back;
  strake_arrange_arguments arrange;
} plan_arguments;

static bool has_bit_range(const strake_sort_job *job) {
  return job->bits && job->bits < 8 * strake_type_size(job->key_type);
}

static strake_sort_order order_of(const strake_sort_job *job) {
  const uint64_t sign = (uint64_t)1 << (8 * strake_type_size(job->key_type) - 1);
  const uint64_t ones = 2 * sign - 1;
  strake_sort_order order = {.flip = job->descending ? ones : 0,
                             .least_plain = 1,
                             .plain_span = ones - 1,
                             .rotation = job->low_bit};
  if (has_bit_range(job)) order.range_mask = ((uint64_t)1 << job->bits) - 1;
  if (strake_type_is_signed(job->key_type) && !job->bits) order.flip ^= sign;
  if (job->nans_greatest && !strake_type_is_integer(job->key_type)) {
    const uint64_t infinity = strake_infinity_bits(job->key_type);
    order.least_plain = sign - infinity;
    order.plain_span = 2 * infinity;
  }
  return order;
}

/* Of n keys or indices, in the output of arranged values. */
static size_t lent_bytes(size_t n, size_t size) {
  return strake_round_up(n * size, STRAKE_MEMORY_ALIGN);
}

/* Scratch is then the copy and an index for each item. Until the gather, the output holds the spare
 * buffer, and the places too unless it is the input. */
static bool may_arrange(const sort_request *request, size_t key_bytes) {
  const strake_sort_job *job = &request->job;
  const size_t n = job->n, size = job->value_size;
  const bool is_in_place = request->values.data == request->sorted_values.data;
  return size > MAX_CARRIED_BYTES && size <= MAX_ARRANGED_BYTES && size % 4 == 0 &&
         n * size >= LEAST_ARRANGED_TOTAL && n < narrow_items && !job->limit.kind &&
         (is_in_place || key_bytes >= 4) &&
         ((uintptr_t)request->values.data | (uintptr_t)request->sorted_values.data) % 16 == 0 &&
         lent_bytes(n, key_bytes) + (is_in_place ? 0 : lent_bytes(n, 4)) + 4 * n <= n * size;
}

static strake_sort_shape shape_of(const sort_request *request) {
  const strake_sort_job *job = &request->job;
  strake_sort_shape shape = {.key_bytes = (uint32_t)strake_type_size(job->key_type),
                             .order = has_bit_range(job) ? STRAKE_ORDER_BIT_RANGE
                                      : strake_type_is_integer(job->key_type)
                                          ? STRAKE_ORDER_INTEGERS
                                          : STRAKE_ORDER_REALS,
                             .is_wide = job->n >= narrow_items,
                             .has_limit = job->limit.kind != STRAKE_VIEW_NONE};
  const uint32_t index_bytes = job->n - 1 > UINT32_MAX ? 8 : 4;
  const bool is_carried = job->value_size <= MAX_CARRIED_BYTES;
  shape.value_bytes = is_carried ? (uint32_t)job->value_size : index_bytes;
  shape.value_words = job->values_are_indices ? index_bytes / 4 : (shape.value_bytes + 3) / 4;
  const uintptr_t addresses =
      is_carried ? (uintptr_t)request->values.data | (uintptr_t)request->sorted_values.data : 0;
  shape.value_unit =
      shape.value_bytes ? (uint32_t)strake_lowest_bit(shape.value_bytes | addresses) : 1;
  shape.has_records =
      shape.key_bytes == 4 * shape.value_words && shape.value_bytes >= shape.key_bytes;
  if (may_arrange(request, shape.key_bytes)) {
    shape.arranged_bytes = (uint32_t)job->value_size;
    shape.arranged_unit = (uint32_t)strake_widest_unit(job->value_size);
  }
  return shape;
}

/* Returns where the spare buffer is, which has at least `least_bytes`. */
static size_t plan_spare(strake_cuda_plan *plan, const strake_sort_shape *shape, size_t least_bytes,
                         strake_sort_arguments *sort) {
  size_t key_bytes = sort->n * shape->key_bytes, value_bytes = sort->n * shape->value_bytes;
  if (shape->has_records) value_bytes = key_bytes;
  /* One pass can go straight to the output. */
  if (shape->key_bytes == 1 && !sort->is_in_place) key_bytes = value_bytes = 0;
  key_bytes = strake_round_up(key_bytes, STRAKE_MEMORY_ALIGN);
  const size_t offset = strake_plan_workspace(plan, &sort->spare_keys,
                                              strake_max(key_bytes + value_bytes, least_bytes));
  strake_plan_workspace_at(plan, &sort->spare_values, offset + key_bytes);
  return offset;
}

static void plan_passes(strake_cuda_plan *plan, const strake_sort_shape *shape,
                        plan_arguments *arguments) {
  strake_sort_arguments *sort = &arguments->sort;
  strake_plan_memset(plan, (strake_memset){.first = (void *const *)&sort->control,
                                           .width = 4,
                                           .count = STRAKE_SORT_CONTROL_BYTES / 4});
  strake_plan_sort_passes(plan, shape, sort, &arguments->arrange);
  const size_t status_bytes = (size_t)sort->tiles * STRAKE_SORT_BINS * (shape->is_wide ? 8 : 4);
  const size_t bucket_bytes =
      sort->features & STRAKE_SORT_BUCKETS ? 4 * (sort->n / STRAKE_BUCKET_LEAST_MEAN + 1) : 0;
  strake_plan_workspace(plan, &sort->control,
                        STRAKE_SORT_CONTROL_BYTES + status_bytes + bucket_bytes);
}

static void plan_gather(strake_cuda_plan *plan, const sort_request *request, size_t index_bytes,
                        plan_arguments *arguments) {
  const size_t size = request->job.value_size;
  strake_gather_arguments *gather = &arguments->gather;
  *gather = (strake_gather_arguments){.n = request->job.n,
                                      .from = request->values.data,
                                      .from_stride = (int64_t)size,
                                      .to = request->sorted_values.data,
                                      .to_stride = (int64_t)size,
                                      .limit = arguments->sort.limit};
  const size_t indices =
      strake_plan_workspace(plan, &arguments->sort.sorted_values, gather->n * index_bytes);
  strake_plan_workspace_at(plan, &gather->indices, indices);
  strake_plan_gather(plan, gather, size, index_bytes, false);
  plan->launches[plan->count - 1].starts_early = strake_kernel_sm(plan->gpu) >= 90;
}

/* In place, the values go through the spare buffer, which the passes have done with. */
static void plan_copy_back(strake_cuda_plan *plan, size_t spare, plan_arguments *arguments) {
  strake_gather_arguments *copy_back = &arguments->copy_back;
  *copy_back = arguments->gather;
  copy_back->from = arguments->gather.to = NULL;
  strake_plan_workspace_at(plan, &arguments->gather.to, spare);
  strake_plan_workspace_at(plan, &copy_back->from, spare);
  strake_plan_gather(plan, copy_back, (size_t)copy_back->to_stride, 0, false);
}

static void plan_arranged(strake_cuda_plan *plan, const sort_request *request,
                          const strake_sort_shape *shape, plan_arguments *arguments) {
  strake_sort_arguments *sort = &arguments->sort;
  strake_arrange_arguments *arrange = &arguments->arrange;
  char *const output = request->sorted_values.data;
  *arrange = (strake_arrange_arguments){.values = request->values.data,
                                        .sorted = output,
                                        .is_in_place = request->values.data == output};
  sort->spare_keys = output;
  sort->spare_values = output + lent_bytes(sort->n, shape->key_bytes);
  sort->is_in_place |= arrange->is_in_place;
  plan_passes(plan, shape, arguments);
  strake_plan_sort_gather(plan, shape, sort, arrange);
  const size_t indices = strake_plan_workspace(plan, &sort->sorted_values, 4 * sort->n);
  if (arrange->is_in_place)
    strake_plan_workspace_at(plan, &sort->values, indices);
  else
    sort->values = sort->spare_values + lent_bytes(sort->n, 4);
  strake_plan_workspace(plan, &arrange->copy, sort->n * shape->arranged_bytes);
}

static strake_status plan_sort(void *given, strake_cuda_plan *plan) {
  const sort_request *request = given;
  const strake_sort_job *job = &request->job;
  if (job->n > most_items) return STRAKE_UNSUPPORTED("n is past the limit of 2^39 - 1 items");
  const strake_sort_shape shape = shape_of(request);
  const size_t item_bytes = strake_sort_item_bytes(&shape);
  strake_plan_row(plan, (strake_tuning_key){.algorithm = STRAKE_SORT,
                                            .item = item_bytes,
                                            .size = job->n * item_bytes,
                                            .type = strake_type_name(job->key_type)});
  const bool is_carried = job->value_size <= MAX_CARRIED_BYTES;
  const bool values_stay = job->values && request->values.data == request->sorted_values.data;
  plan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, plan_arguments);
  strake_sort_arguments *sort = &arguments->sort;
  *sort = (strake_sort_arguments){
      .keys = request->keys.data,
      .values = is_carried ? request->values.data : NULL,
      .sorted_keys = request->sorted_keys.data,
      .sorted_values = request->sorted_values.data,
      .n = job->n,
      .is_in_place = request->keys.data == request->sorted_keys.data || (is_carried && values_stay),
      .limit = strake_limit_of(job->limit),
      .order = order_of(job)};
  if (!sort->sorted_keys) strake_plan_workspace(plan, &sort->sorted_keys, job->n * shape.key_bytes);

  if (shape.arranged_bytes) {
    plan->route = "arrange,passes";
    plan_arranged(plan, request, &shape, arguments);
    return STRAKE_OK;
  }
  const size_t gathered_bytes = !is_carried && values_stay ? job->n * job->value_size : 0;
  size_t spare = 0;
  if (strake_plan_block_sort(plan, &shape, sort)) {
    plan->route = "block";
    if (gathered_bytes) spare = strake_plan_workspace(plan, &sort->spare_keys, gathered_bytes);
  } else {
    plan->route = "passes";
    plan_passes(plan, &shape, arguments);
    spare = plan_spare(plan, &shape, gathered_bytes, sort);
  }
  if (!is_carried) plan_gather(plan, request, shape.value_bytes, arguments);
  if (gathered_bytes) plan_copy_back(plan, spare, arguments);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  sort_request *request = given;
  const size_t key_bytes = request->job.n * strake_type_size(request->job.key_type);
  const size_t value_bytes = request->job.n * request->job.value_size;
  strake_add_operand(operands, "keys", &request->keys, key_bytes);
  strake_add_operand(operands, "sorted_keys", &request->sorted_keys, key_bytes);
  strake_add_operand(operands, "values", &request->values, value_bytes);
  strake_add_operand(operands, "sorted_values", &request->sorted_values, value_bytes);
  strake_add_operand(operands, "limit", &request->job.limit, 1);
}

strake_status strake_cuda_sort(strake_policy *policy, const strake_sort_job *job) {
  static const strake_planner planner = {list_operands, plan_sort};
  sort_request request = {
      *job, strake_array(STRAKE_U8, job->keys), strake_array(STRAKE_U8, job->sorted_keys),
      strake_array(STRAKE_U8, job->values), strake_array(STRAKE_U8, job->sorted_values)};
  return STRAKE_CUDA_RUN(policy, &planner, &request);
}
