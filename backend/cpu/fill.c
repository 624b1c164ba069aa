#include <stdalign.h>
#include <string.h>

#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/vector/loops.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

/* In a shorter run the ragged ends, which go through the cache, would undo what streaming gains. */
enum { SHORTEST_STREAMED_RUN = 4096, PATTERN_ON_STACK = 1024 };

typedef struct fill_run {
  const strake_fill_job *job;
  const strake_cpu_loops *loops;
  strake_cpu_pattern pattern;
  bool stream;
} fill_run;

/* Two moves of `width` that overlap cover any length up to twice that. */
STRAKE_INLINE void fill_short_runs(const fill_run *run, char *first, size_t count, size_t width) {
  const size_t stride = run->job->strides[0], last = run->job->run_bytes - width;
  char front[STRAKE_LINE], back[STRAKE_LINE];
  memcpy(front, run->pattern.bytes, width);
  memcpy(back, run->pattern.bytes + last, width);
  for (size_t i = 0; i < count; i++) {
    memcpy(first + i * stride, front, width);
    if (last) memcpy(first + i * stride + last, back, width);
  }
}

/* Neighbours along the first dimension. */
static void fill_runs(const fill_run *run, char *first, size_t count) {
  const strake_fill_job *job = run->job;
  switch (strake_floor_power_of_two(job->run_bytes)) {
    case 1: fill_short_runs(run, first, count, 1); break;
    case 2: fill_short_runs(run, first, count, 2); break;
    case 4: fill_short_runs(run, first, count, 4); break;
    case 8: fill_short_runs(run, first, count, 8); break;
    case 16: fill_short_runs(run, first, count, 16); break;
    case 32: fill_short_runs(run, first, count, 32); break;
    case 64: fill_short_runs(run, first, count, 64); break;
    default:
      for (size_t i = 0; i < count; i++)
        run->loops->repeat(first + i * job->strides[0], job->run_bytes, run->pattern, 0,
                           run->stream);
  }
}

static char *start_of_run(const strake_fill_job *job, size_t number) {
  char *start = job->first;
  for (size_t d = 0; d < job->rank; d++) {
    start += number % job->extents[d] * job->strides[d];
    number /= job->extents[d];
  }
  return start;
}

/* Counts bytes through the runs as if they had no gaps, so that few long runs divide among threads
 * as well as many short ones. */
static void fill_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const fill_run *run = context;
  const strake_fill_job *job = run->job;
  for (size_t bytes; count > 0; first += bytes, count -= bytes) {
    const size_t number = first / job->run_bytes, offset = first % job->run_bytes;
    char *start = start_of_run(job, number);
    if (job->rank > 0 && offset == 0 && count >= job->run_bytes) {
      const size_t runs =
          strake_min(count / job->run_bytes, job->extents[0] - number % job->extents[0]);
      fill_runs(run, start, runs);
      bytes = runs * job->run_bytes;
    } else {
      bytes = strake_min(count, job->run_bytes - offset);
      run->loops->repeat(start + offset, bytes, run->pattern, offset % run->pattern.period,
                         run->stream);
    }
  }
  if (run->stream) strake_end_streaming();
}

static bool runs_may_overlap(const strake_fill_job *job) {
  size_t span = job->run_bytes;
  for (size_t d = 0; d < job->rank; d++) {
    if (job->strides[d] < span) return true;
    span += (job->extents[d] - 1) * job->strides[d];
  }
  return false;
}

static strake_cpu_plan plan_fill(const strake_cpu_policy *cpu, const strake_fill_job *job) {
  size_t items = job->run_bytes / job->pattern_size;
  for (size_t d = 0; d < job->rank; d++) items *= job->extents[d];
  const strake_tuning_key call = {.algorithm = job->rank ? STRAKE_FILL_ROWS : STRAKE_FILL,
                                  .item = job->pattern_size,
                                  .size = job->run_bytes};
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, call, items, job->pattern_size);
  if (job->rank && job->run_bytes < SHORTEST_STREAMED_RUN) plan.stream = false;
  if (runs_may_overlap(job)) plan.threads = 1;
  return plan;
}

static void repeat_value(const strake_fill_job *job, char *to, size_t bytes) {
  memcpy(to, job->pattern, job->pattern_size);
  for (size_t done = job->pattern_size; done < bytes; done *= 2)
    memcpy(to + done, to, strake_min(done, bytes - done));
}

strake_status strake_cpu_fill(strake_policy *policy, const strake_fill_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t period = strake_round_up(STRAKE_LINE, job->pattern_size);
  alignas(STRAKE_LINE) char on_stack[PATTERN_ON_STACK + STRAKE_LINE];
  void *pattern = on_stack;
  if (period > PATTERN_ON_STACK)
    STRAKE_TRY(strake_host_borrow(policy, period + STRAKE_LINE, &pattern));
  repeat_value(job, pattern, period + STRAKE_LINE);

  const strake_cpu_plan plan = plan_fill(cpu, job);
  const fill_run run = {job, cpu->loops, {pattern, period}, plan.stream};
  strake_cpu_log_plan(&plan, cpu->loops->name);
  if (!strake_cpu_only_warms_up(cpu, plan.threads))
    strake_cpu_parallel_for(&plan, plan.bytes, 1, fill_range, &run);
  if (pattern != on_stack) strake_host_give_back(policy, pattern, period + STRAKE_LINE);
  return STRAKE_OK;
}
