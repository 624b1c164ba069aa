#include <string.h>

#include "backend/cuda/plan.h"
#include "embedded.h"
#include "policy/arithmetic.h"

enum { THREADS, UNROLL, RANK, GRAIN, PATTERN_WORDS };
/* Long parameters slow a launch down, so common patterns have a kernel with shorter ones. */
enum { SHORT_PATTERN = 96, LONE_RUN_ORIGIN = 512 };

static const char *const files[] = {strake_text_cuda_bytes, strake_text_cuda_parallel_for,
                                    strake_text_cuda_fill, NULL};
static const strake_kernel_text text = {
    "cuda fill", files, {"THREADS", "UNROLL", "RANK", "GRAIN", "PATTERN_WORDS"}};

static bool memset_can_express(const strake_gpu *gpu, const strake_fill_job *job) {
  const size_t width = job->pattern_size;
  if (width > 4 || width == 3 || (uintptr_t)job->first % width != 0) return false;
  return job->rank == 0 ||
         (job->rank == 1 && job->strides[0] % width == 0 && job->strides[0] <= gpu->max_pitch);
}

const char *strake_plan_fill(const strake_gpu *gpu, const strake_fill_job *job,
                             strake_launch *launch) {
  static const char *const memsets[2][3] = {{"memsetD8", "memsetD16", "memsetD32"},
                                            {"memsetD2D8", "memsetD2D16", "memsetD2D32"}};
  *launch = (strake_launch){.call = {.algorithm = job->rank ? STRAKE_FILL_ROWS : STRAKE_FILL,
                                     .item = job->pattern_size,
                                     .size = job->run_bytes}};
  strake_launch_start(gpu, &text, launch);
  const uint64_t use =
      gpu->overrides_fill ? gpu->fill_use : launch->row->settings[STRAKE_GPU_FILL_USE];
  if (use != STRAKE_USE_MEMSET || !memset_can_express(gpu, job)) return NULL;
  return memsets[job->rank][job->pattern_size / 2];
}

static strake_divisor divisor(uint64_t value) {
  return (strake_divisor){value, UINT64_MAX / value};
}

static size_t alignment_up_to_16(size_t bits) { return strake_lowest_bit(bits | 16); }

/* Returns the rank. The repeats of a piece within a run make one more dimension. */
static size_t lay_out_runs(const strake_fill_job *job, size_t from, strake_fill_runs *runs) {
  const bool is_piece = job->pattern_size > STRAKE_FILL_PIECE;
  const size_t period = strake_min(job->pattern_size - from, STRAKE_FILL_PIECE);
  runs->first = (char *)job->first + from;
  runs->bytes = is_piece ? period : job->run_bytes;
  runs->period = divisor(period);
  size_t rank = 0;
  if (is_piece) {
    runs->dimension[rank].extent = divisor(job->run_bytes / job->pattern_size);
    runs->dimension[rank++].stride = job->pattern_size;
  }
  for (size_t d = 0; d < job->rank; d++) {
    runs->dimension[rank].extent = divisor(job->extents[d]);
    runs->dimension[rank++].stride = job->strides[d];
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

void strake_plan_fill_piece(const strake_fill_job *job, size_t from, strake_fill_plan *plan) {
  strake_fill_runs *runs = &plan->runs;
  const size_t rank = lay_out_runs(job, from, runs), period = runs->period.value;
  const uintptr_t first = (uintptr_t)runs->first;
  size_t stride_bits = 0, run_count = 1;
  for (size_t d = 0; d < rank; d++) {
    stride_bits |= runs->dimension[d].stride;
    run_count *= runs->dimension[d].extent.value;
  }
  const size_t step = alignment_up_to_16(stride_bits);
  const size_t latest_start = rank ? first % step + 16 - step : first % LONE_RUN_ORIGIN;
  runs->slots_per_run = divisor(strake_divide_up(latest_start + runs->bytes, 16));
  runs->slots = run_count * runs->slots_per_run.value;

  const bool slots_are_alike = step % period == 0;
  const size_t pattern_bytes = slots_are_alike           ? 16
                               : period <= SHORT_PATTERN ? SHORT_PATTERN + 32
                                                         : STRAKE_FILL_PATTERN_BYTES;
  repeat_pattern((const unsigned char *)job->pattern + from, period,
                 slots_are_alike ? (0 - first) % period : 0, plan->pattern, pattern_bytes);

  strake_launch *launch = &plan->launch;
  uint32_t *constants = launch->request.key.constants;
  launch->threads = (uint32_t)launch->row->settings[STRAKE_GPU_FILL_THREADS];
  constants[THREADS] = launch->threads;
  constants[UNROLL] =
      rank > 4 ? 1 : (uint32_t)launch->row->settings[STRAKE_GPU_FILL_THREAD_BYTES] / 16;
  constants[RANK] = (uint32_t)rank;
  constants[GRAIN] = rank ? (uint32_t)alignment_up_to_16(first | runs->bytes | stride_bits) : 1;
  constants[PATTERN_WORDS] = (uint32_t)pattern_bytes / 4;
  launch->blocks = (uint32_t)strake_min(
      strake_divide_up(runs->slots, (size_t)launch->threads * constants[UNROLL]),
      STRAKE_MAX_BLOCKS);
}
