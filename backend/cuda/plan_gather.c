#include "backend/cuda/plan_gather.h"

#include "backend/cuda/run.h"
#include "embedded.h"
#include "policy/arithmetic.h"

enum { THREADS, UNROLL, UNIT_BYTES, ITEM_UNITS, INDEX_BYTES, FROM_INDEX, HAS_LIMIT };

/* Scattered reads are slow to arrive, so each thread has several in flight. */
enum { THREAD_UNITS = 4, MOST_BLOCKS_PER_PROCESSOR = 400 };

static const strake_kernel_text text = {
    "cuda gather",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_limit,
                          strake_text_cuda_early_start, strake_text_cuda_parallel_for,
                          strake_text_cuda_gather, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(UNIT_BYTES),
     STRAKE_CONSTANT(ITEM_UNITS), STRAKE_CONSTANT(INDEX_BYTES), STRAKE_CONSTANT(FROM_INDEX),
     STRAKE_CONSTANT(HAS_LIMIT)}};

static strake_tuning_key key_of(size_t n, size_t size) {
  return (strake_tuning_key){.algorithm = STRAKE_TRANSFORM, .item = size, .size = n * size};
}

void strake_plan_gather(strake_cuda_plan *plan, strake_gather_arguments *arguments, size_t size,
                        size_t index_bytes, bool from_index) {
  const strake_tuning_key key = key_of(arguments->n, size);
  const uint64_t *settings = strake_tuning_find(plan->gpu->tuning, &key)->settings;
  const size_t unit =
      strake_widest_unit(size | (uintptr_t)arguments->from | (size_t)arguments->from_stride |
                         (uintptr_t)arguments->to | (size_t)arguments->to_stride);
  strake_launch *launch = strake_plan_kernel(plan, &text);
  uint32_t *constants = launch->request.key.constants;
  constants[THREADS] = launch->threads = (uint32_t)settings[STRAKE_GPU_TRANSFORM_THREADS];
  constants[UNROLL] = THREAD_UNITS;
  constants[UNIT_BYTES] = (uint32_t)unit;
  constants[ITEM_UNITS] = (uint32_t)(size / unit);
  constants[INDEX_BYTES] = (uint32_t)index_bytes;
  constants[FROM_INDEX] = from_index;
  constants[HAS_LIMIT] = arguments->limit.bytes != 0;
  launch->blocks = (uint32_t)strake_min(
      strake_divide_up(arguments->n * (size / unit), (size_t)launch->threads * THREAD_UNITS),
      (size_t)plan->gpu->processors * MOST_BLOCKS_PER_PROCESSOR);
  strake_launch_pass(launch, arguments, sizeof *arguments);
}

typedef struct column_arguments {
  strake_gather_arguments of[STRAKE_MAX_COLUMNS];
} column_arguments;

static strake_status plan_columns(void *given, strake_cuda_plan *plan) {
  const strake_gather_job *job = given;
  strake_plan_row(plan, key_of(job->n, strake_type_size(job->column[0].to.type)));
  strake_gather_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, column_arguments)->of;
  for (size_t j = 0; j < job->columns; j++) {
    const strake_gather_column *column = &job->column[j];
    arguments[j] = (strake_gather_arguments){.n = job->n,
                                             .indices = column->indices.data,
                                             .from = column->from.data,
                                             .from_stride = column->from.stride,
                                             .to = column->to.data,
                                             .to_stride = column->to.stride,
                                             .limit = strake_limit_of(job->limit)};
    strake_plan_gather(plan, &arguments[j], strake_type_size(column->to.type),
                       strake_type_size(column->indices.type),
                       column->from.kind == STRAKE_VIEW_INDEX);
  }
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_gather_job *job = given;
  for (strake_gather_column *each = job->column; each < job->column + job->columns; each++) {
    strake_add_operand(operands, each->from_name, &each->from, job->n);
    strake_add_operand(operands, each->to_name, &each->to, job->n);
  }
  strake_add_operand(operands, "limit", &job->limit, 1);
}

strake_status strake_cuda_gather(strake_policy *policy, const strake_gather_job *job) {
  static const strake_planner planner = {list_operands, plan_columns};
  strake_gather_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
