#include <string.h>

#include "backend/cuda/plan_packs.h"
#include "policy/arithmetic.h"
#include "policy/float_mode.h"
#include "policy/names.h"
#include "policy/ranges.h"
#include "policy/types.h"

enum { OUT_BYTES = HAS_LIMIT + 1, BLOCKS, RULE, TABLE, BESIDE, IS_F16, IS_BF16 };
enum {
  BYTE_VALUES = 256,
  MAX_BLOCK_ITEMS = 1 << 30, /* well within a 32-bit counter */
  MAX_SELF_CLEARED_BINS = 8192,
  MAX_STAGED_EDGE_BYTES = 36 << 10,
  MAX_CACHED_BINS = 2048,
  RESERVED_SHARED_BYTES = 1024, /* by the driver, for each block */
  CLEAR_THREADS = 512
};

static const strake_kernel_text text = {
    "cuda histogram",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_limit,
                          strake_text_cuda_parallel_for, strake_text_cuda_views,
                          strake_text_cuda_packs, strake_text_cuda_early_start,
                          strake_text_cuda_histogram_out, strake_text_cuda_histogram_bins,
                          strake_text_cuda_histogram_tables, strake_text_cuda_histogram, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(PACK_ITEMS),
     STRAKE_CONSTANT(SHIFTED_INPUTS), STRAKE_CONSTANT(SHIFTED_OUTPUTS), STRAKE_CONSTANT(HAS_LIMIT),
     STRAKE_CONSTANT(OUT_BYTES), STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(RULE),
     STRAKE_CONSTANT(TABLE), STRAKE_CONSTANT(BESIDE), STRAKE_CONSTANT(IS_F16),
     STRAKE_CONSTANT(IS_BF16)}};
static const strake_kernel_text clear_text = {
    "cuda histogram clear",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_early_start,
                          strake_text_cuda_histogram_out, strake_text_cuda_histogram_clear, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(OUT_BYTES)}};

/* The job, and what its launches' parameters point to. */
typedef struct histogram_request {
  strake_histogram_job job;
  strake_transform_job items;
  strake_histogram_arguments arguments;
} histogram_request;

static uint32_t plan_rule(const strake_histogram_job *job, strake_histogram_arguments *arguments) {
  if (job->bin) return STRAKE_BY_FUNCTION;
  if (job->edges.kind) return STRAKE_BY_EDGES;
  if (!(job->low < job->high)) return STRAKE_BY_VALUE;
  arguments->low = job->low;
  arguments->high = job->high;
  arguments->real_bins = (double)job->bins;
  arguments->width = job->high - job->low;
  if (!strake_is_moderate_width(arguments->width) || job->bins > INT32_MAX)
    return STRAKE_BY_DIVISION;
  arguments->reciprocal = 1 / arguments->width;
  return STRAKE_BY_RECIPROCAL;
}

static size_t counter_bytes(const strake_histogram_job *job) {
  return job->weights.kind ? strake_type_size(job->out.type) : 4;
}

static size_t staged_edge_bytes(const strake_histogram_job *job) {
  const size_t bytes = (job->bins + 1) * strake_type_size(job->edges.type);
  return job->edges.kind && bytes <= MAX_STAGED_EDGE_BYTES ? bytes : 0;
}

static uint32_t choose_table(const strake_histogram_job *job, const strake_gpu *gpu) {
  if (job->bins > INT32_MAX) return STRAKE_NO_TABLE;
  if (job->item_bins.kind) return STRAKE_CACHE_OF_BINS; /* which stays empty */
  if (!job->bin && strake_type_size(job->in[0].type) == 1) return STRAKE_TABLE_OF_BYTES;
  const size_t bytes = (job->bins + 1) * counter_bytes(job) + staged_edge_bytes(job);
  return bytes + RESERVED_SHARED_BYTES <= gpu->shared_bytes ? STRAKE_TABLE_OF_BINS
                                                            : STRAKE_CACHE_OF_BINS;
}

/* Lays out shared memory for a block of `items`, with copies up to `room` bytes. Returns its size.
 */
static size_t plan_shared(const strake_histogram_job *job, uint32_t table, size_t items,
                          size_t room, strake_histogram_arguments *arguments) {
  size_t bytes = 0;
  if (job->item_bins.kind) {
    arguments->counters = 0;
  } else if (table == STRAKE_CACHE_OF_BINS) {
    arguments->counters = (uint32_t)strake_min(strake_divide_up(items, 8), MAX_CACHED_BINS);
    bytes = arguments->counters * (counter_bytes(job) + 4);
  } else if (table != STRAKE_NO_TABLE) {
    const size_t slots = table == STRAKE_TABLE_OF_BYTES ? BYTE_VALUES : job->bins + 1;
    /* Each copy must be cleared and added up, which a few items do not repay. */
    const size_t copies = strake_min(room / counter_bytes(job), items / 4) / slots;
    arguments->copies = (uint32_t)strake_floor_power_of_two(strake_min(copies, 32));
    arguments->counters = (uint32_t)(slots * arguments->copies);
    bytes = arguments->counters * counter_bytes(job);
  }
  bytes = strake_round_up(bytes, 16);
  arguments->edges_offset = staged_edge_bytes(job) ? (uint32_t)bytes : 0;
  return bytes + staged_edge_bytes(job);
}

static void plan_grid(const strake_cuda_plan *plan, histogram_request *request,
                      strake_launch *launch) {
  const strake_histogram_job *job = &request->job;
  const uint64_t *settings = plan->row->settings;
  uint32_t *constants = launch->request.key.constants;
  constants[THREADS] = launch->threads = (uint32_t)settings[STRAKE_GPU_TRANSFORM_THREADS];
  constants[BLOCKS] = (uint32_t)settings[STRAKE_GPU_HISTOGRAM_BLOCKS];
  /* The packs' plan took the weights for an output, which needs no registers while loads wait. */
  if (job->weights.kind) constants[UNROLL] = (constants[UNROLL] + 1) / 2;

  request->arguments.clears = job->out.kind &&
                              plan->key.size <= settings[STRAKE_GPU_HISTOGRAM_ONE_BLOCK] &&
                              job->bins <= MAX_SELF_CLEARED_BINS;
  const size_t step = (size_t)launch->threads * constants[UNROLL] * constants[PACK_ITEMS];
  const size_t steps = request->arguments.clears ? 1 : strake_divide_up(job->n, step);
  const size_t processors = plan->gpu->processors, shared = plan->gpu->shared_bytes;
  const size_t room = strake_min(settings[STRAKE_GPU_HISTOGRAM_TABLE],
                                 shared - RESERVED_SHARED_BYTES - staged_edge_bytes(job));
  const size_t items = strake_divide_up(job->n, strake_min(steps, processors * constants[BLOCKS]));
  launch->shared_bytes =
      (uint32_t)plan_shared(job, constants[TABLE], items, room, &request->arguments);
  const size_t resident = strake_min(
      constants[BLOCKS], strake_max(shared / (launch->shared_bytes + RESERVED_SHARED_BYTES), 1));
  const size_t blocks =
      strake_max(strake_min(steps, processors * resident), job->n / MAX_BLOCK_ITEMS);
  launch->blocks = (uint32_t)strake_min(blocks, STRAKE_MAX_BLOCKS);
}

/* Finding a bin takes longer than most transforms do, so a thread has more loads in flight. */
static void plan_bins_alone(strake_launch *launch) {
  uint32_t *constants = launch->request.key.constants;
  constants[BLOCKS] = 1;
  constants[UNROLL] *= 2;
  launch->blocks = (launch->blocks + 1) / 2;
}

/* Puts it before the plan's one launch. */
static void plan_clear(strake_cuda_plan *plan, histogram_request *request) {
  const strake_launch counting = plan->launches[--plan->count];
  strake_launch *launch = strake_plan_kernel(plan, &clear_text);
  launch->request.key.constants[THREADS] = launch->threads = CLEAR_THREADS;
  launch->request.key.constants[OUT_BYTES] = counting.request.key.constants[OUT_BYTES];
  launch->blocks = (uint32_t)strake_min(strake_divide_up(request->job.bins, CLEAR_THREADS),
                                        2 * (size_t)plan->gpu->processors);
  strake_launch_pass(launch, &request->arguments, sizeof request->arguments);
  plan->launches[plan->count] = counting;
  plan->launches[plan->count++].starts_early = strake_kernel_sm(plan->gpu) >= 90;
}

static strake_status plan_histogram(void *given, strake_cuda_plan *plan) {
  histogram_request *request = given;
  const strake_histogram_job *job = &request->job;
  const strake_view beside = job->weights.kind ? job->weights : job->item_bins;
  request->items = (strake_transform_job){.n = job->n,
                                          .fn = job->bin,
                                          .inputs = job->inputs,
                                          .outputs = beside.kind != STRAKE_VIEW_NONE,
                                          .out = {beside},
                                          .limit = job->limit};
  memcpy(request->items.in, job->in, sizeof job->in);
  request->arguments = (strake_histogram_arguments){.bins = job->bins,
                                                    .out = job->out.data,
                                                    .out_stride = job->out.stride,
                                                    .edges = job->edges.data,
                                                    .edge_stride = job->edges.stride};
  /* With nothing to count or to stage, short-lived blocks move the items faster. */
  const bool is_transform = job->item_bins.kind && !job->edges.kind;
  strake_launch *launch = strake_plan_packs(
      plan, &text, is_transform ? STRAKE_TRANSFORM : STRAKE_HISTOGRAM, &request->items, 0);
  strake_bind_histogram(job, &launch->request.binding);
  strake_launch_pass(launch, &request->arguments, sizeof request->arguments);

  uint32_t *constants = launch->request.key.constants;
  constants[OUT_BYTES] = job->out.kind ? (uint32_t)strake_type_size(job->out.type) : 4;
  constants[RULE] = plan_rule(job, &request->arguments);
  constants[TABLE] = choose_table(job, plan->gpu);
  constants[BESIDE] = job->weights.kind     ? STRAKE_READS_WEIGHTS
                      : job->item_bins.kind ? STRAKE_WRITES_BINS
                                            : STRAKE_ONLY_COUNTS;
  constants[IS_F16] = job->in[0].type == STRAKE_F16;
  constants[IS_BF16] = job->in[0].type == STRAKE_BF16;
  if (is_transform)
    plan_bins_alone(launch);
  else
    plan_grid(plan, request, launch);
  if (job->out.kind && !request->arguments.clears) plan_clear(plan, request);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_histogram_job *job = &((histogram_request *)given)->job;
  for (size_t k = 0; k < job->inputs; k++)
    strake_add_operand(operands, strake_input_names[k], &job->in[k], job->n);
  strake_add_operand(operands, "edges", &job->edges, job->bins + 1);
  strake_add_operand(operands, "weights", &job->weights, job->n);
  strake_add_operand(operands, "out", &job->out, job->bins);
  strake_add_operand(operands, "limit", &job->limit, 1);
}

strake_status strake_cuda_histogram(strake_policy *policy, const strake_histogram_job *job) {
  static const strake_planner planner = {list_operands, plan_histogram};
  histogram_request request;
  request.job = *job;
  /* The plan rounds the range's width and its reciprocal. */
  const uint64_t callers_mode = strake_enter_default_float_mode();
  const strake_status status = STRAKE_CUDA_RUN(policy, &planner, &request);
  strake_leave_default_float_mode(callers_mode);
  return status;
}
