#include <string.h>

#include "backend/cuda/run.h"
#include "embedded.h"
#include "policy/arithmetic.h"

enum { THREADS, UNROLL, RANK, GRAIN, PATTERN_WORDS };
/* Long parameters slow a launch down, so common patterns have a kernel with shorter ones. */
enum { SHORT_PATTERN = 96, LONE_RUN_ORIGIN = 512 };
/* The kernel takes its pattern as a parameter, so longer ones are filled piece by piece. */
enum { PIECE = 3040, PATTERN_BYTES = PIECE + 32 };

static const char *const files[] = {strake_text_cuda_bytes, strake_text_cuda_parallel_for,
                                    strake_text_cuda_divisor, strake_text_cuda_fill, NULL};
static const strake_kernel_text text = {
    "cuda fill",
    files,
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(RANK),
     STRAKE_CONSTANT(GRAIN), STRAKE_CONSTANT(PATTERN_WORDS)}};

/* The job, with its span as the view that the runner checks. */
typedef struct fill_request {
  strake_fill_job job;
  strake_view span;
} fill_request;

typedef struct fill_parameters {
  strake_fill_arguments runs;
  strake_fill_dimension dimensions[STRAKE_MAX_RANK + 1];
  unsigned char pattern[PATTERN_BYTES];
} fill_parameters;

static bool memset_can_express(const strake_gpu *gpu, const strake_fill_job *job) {
  const size_t width = job->pattern_size;
  if (width > 4 || width == 3 || (uintptr_t)job->first % width != 0) return false;
  return job->rank == 0 ||
         (job->rank == 1 && job->strides[0] % width == 0 && job->strides[0] <= gpu->max_pitch);
}

static void plan_memset(const strake_fill_job *job, strake_cuda_plan *plan) {
  static const char *const routes[2][3] = {{"memsetD8", "memsetD16", "memsetD32"},
                                           {"memsetD2D8", "memsetD2D16", "memsetD2D32"}};
  strake_memset set = {.first = &job->first,
                       .width = job->pattern_size,
                       .count = job->run_bytes / job->pattern_size,
                       .rows = job->rank ? job->extents[0] : 0,
                       .pitch = job->rank ? job->strides[0] : 0};
  memcpy(&set.value, job->pattern, set.width); /* GPUs and their hosts are little-endian */
  plan->route = routes[job->rank][set.width / 2];
  strake_plan_memset(plan, set);
}

/* Returns the rank. The repeats of a piece within a run make one more dimension. */
static size_t lay_out_runs(const strake_fill_job *job, size_t from, fill_parameters *parameters) {
  strake_fill_arguments *runs = &parameters->runs;
  const bool is_piece = job->pattern_size > PIECE;
  const size_t period = strake_min(job->pattern_size - from, PIECE);
  runs->first = (char *)job->first + from;
  runs->bytes = (int64_t)(is_piece ? period : job->run_bytes);
  runs->period = strake_divisor_of(period);
  size_t rank = 0;
  if (is_piece) {
    parameters->dimensions[rank].extent = strake_divisor_of(job->run_bytes / job->pattern_size);
    parameters->dimensions[rank++].stride = job->pattern_size;
  }
  for (size_t d = 0; d < job->rank; d++) {
    parameters->dimensions[rank].extent = strake_divisor_of(job->extents[d]);
    parameters->dimensions[rank++].stride = job->strides[d];
  }
  return rank;
}

static void repeat_pattern(const unsigned char *pattern, size_t period, size_t phase,
                           unsigned char *to, size_t bytes) {
  for (size_t done = 0, part; done < bytes; done += part, phase = 0) {
    part = strake_min(period - phase, bytes - done);
    memcpy(to + done, pattern + phase, part);
  }
}

/* For the piece of the pattern that starts at byte `from`. */
static void plan_kernel(const strake_fill_job *job, size_t from, strake_cuda_plan *plan) {
  fill_parameters *parameters = STRAKE_PLAN_ARGUMENTS(plan, fill_parameters);
  strake_fill_arguments *runs = &parameters->runs;
  const size_t rank = lay_out_runs(job, from, parameters), period = runs->period.value;
  const uintptr_t first = (uintptr_t)runs->first;
  size_t stride_bits = 0, run_count = 1;
  for (size_t d = 0; d < rank; d++) {
    stride_bits |= parameters->dimensions[d].stride;
    run_count *= parameters->dimensions[d].extent.value;
  }
  const size_t step = strake_widest_unit(stride_bits);
  const size_t latest_start = rank ? first % step + 16 - step : first % LONE_RUN_ORIGIN;
  runs->vectors_per_run =
      strake_divisor_of(strake_divide_up(latest_start + (size_t)runs->bytes, 16));
  runs->vectors = run_count * runs->vectors_per_run.value;

  const bool vectors_are_alike = step % period == 0;
  const size_t pattern_bytes = vectors_are_alike         ? 16
                               : period <= SHORT_PATTERN ? SHORT_PATTERN + 32
                                                         : PATTERN_BYTES;
  repeat_pattern((const unsigned char *)job->pattern + from, period,
                 vectors_are_alike ? (0 - first) % period : 0, parameters->pattern, pattern_bytes);

  strake_launch *launch = strake_plan_kernel(plan, &text);
  strake_launch_pass(launch, runs, sizeof *runs);
  strake_launch_pass(launch, parameters->dimensions,
                     strake_max(rank, 1) * sizeof(strake_fill_dimension));
  strake_launch_pass(launch, parameters->pattern, pattern_bytes);
  uint32_t *constants = launch->request.key.constants;
  launch->threads = (uint32_t)plan->row->settings[STRAKE_GPU_FILL_THREADS];
  constants[THREADS] = launch->threads;
  constants[UNROLL] =
      rank > 4 ? 1 : (uint32_t)plan->row->settings[STRAKE_GPU_FILL_THREAD_BYTES] / 16;
  constants[RANK] = (uint32_t)rank;
  constants[GRAIN] =
      rank ? (uint32_t)strake_widest_unit(first | (size_t)runs->bytes | stride_bits) : 1;
  constants[PATTERN_WORDS] = (uint32_t)pattern_bytes / 4;
  launch->blocks = (uint32_t)strake_min(
      strake_divide_up(runs->vectors, (size_t)launch->threads * constants[UNROLL]),
      STRAKE_MAX_BLOCKS);
}

static strake_status plan_fill(void *given, strake_cuda_plan *plan) {
  fill_request *request = given;
  strake_fill_job *job = &request->job;
  const strake_gpu *gpu = plan->gpu;
  job->first = request->span.data;
  const uint64_t *settings = strake_plan_row(
      plan, (strake_tuning_key){.algorithm = job->rank ? STRAKE_FILL_ROWS : STRAKE_FILL,
                                .item = job->pattern_size,
                                .size = job->run_bytes});
  const uint64_t use = gpu->overrides_fill ? gpu->fill_use : settings[STRAKE_GPU_FILL_USE];
  if (use == STRAKE_USE_MEMSET && !plan->avoids_memset && memset_can_express(gpu, job)) {
    plan_memset(job, plan);
  } else {
    plan->parts = strake_divide_up(job->pattern_size, PIECE);
    plan_kernel(job, plan->part * PIECE, plan);
  }
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  fill_request *request = given;
  strake_add_operand(operands, "first", &request->span, request->job.span_bytes);
}

strake_status strake_cuda_fill(strake_policy *policy, const strake_fill_job *job) {
  static const strake_planner planner = {list_operands, plan_fill};
  fill_request request = {*job, strake_array(STRAKE_U8, job->first)};
  request.span.stride = 1;
  return STRAKE_CUDA_RUN(policy, &planner, &request);
}
