#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/transform_plan.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/kernel.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "policy/types.h"

enum { STRETCH_BYTES = 1024, STRETCHES_AHEAD = 4 };

static const char *const files[] = {strake_text_host_items,    strake_text_cpu_interface,
                                    strake_text_cpu_memory,    strake_text_cpu_views,
                                    strake_text_cpu_transform, NULL};
static const strake_kernel_text text = {
    .name = "cpu transform", .files = files, .constants = {"STRAKE_STREAMS"}};

typedef struct transform_run {
  const strake_transform_job *job;
  const strake_cpu_loops *loops;
  strake_cpu_transform_loop *compiled; /* NULL: a conversion between built-in types */
  bool stream;
  size_t stretch; /* the items between two prefetches */
} transform_run;

static void transform_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const transform_run *run = context;
  const strake_transform_job *job = run->job;
  if (run->compiled)
    run->compiled(job->in, job->out, first, count);
  else
    strake_cpu_convert(run->loops, job->out[0], first, job->in[0], first, count, run->stream);
}

/* The processor's own prefetcher stops at the end of each page. */
static void transform_ahead(const void *context, size_t member, size_t first, size_t count) {
  const transform_run *run = context;
  const strake_transform_job *job = run->job;
  for (size_t done = 0; done < count; done += run->stretch) {
    const size_t ahead = first + done + STRETCHES_AHEAD * run->stretch;
    for (size_t k = 0; k < job->inputs && ahead + run->stretch <= job->n; k++)
      if (job->in[k].kind == STRAKE_VIEW_ARRAY)
        strake_look_ahead((strake_cpu_lookahead){strake_view_item(job->in[k], ahead), 0}, 0,
                          run->stretch * (size_t)job->in[k].stride);
    transform_range(context, member, first + done, strake_min(run->stretch, count - done));
  }
}

/* Both loops are compiled together, so that a new size or address never needs the compiler. */
static strake_status compile(const strake_policy *policy, transform_run *run) {
  strake_kernel_request request = {
      .key = {.text = &text, .constants = {strake_cpu_writes_whole_arrays(run->job)}}};
  strake_bind_transform(run->job, &request.binding);
  const void *loaded;
  STRAKE_TRY(strake_host_kernel(policy, &request, &loaded));
  const strake_cpu_transform_kernel *kernel = loaded;
  run->compiled = run->stream ? kernel->run_streaming : kernel->run;
  return STRAKE_OK;
}

strake_status strake_cpu_transform(strake_policy *policy, const strake_transform_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  strake_cpu_plan plan = strake_cpu_plan_transform(cpu, STRAKE_TRANSFORM, job, n);
  plan.prefetch = plan.prefetch && !plan.stream; /* each stretch would end with a fence */
  transform_run run = {.job = job,
                       .loops = cpu->loops,
                       .stream = plan.stream,
                       .stretch = strake_floor_power_of_two(STRETCH_BYTES / plan.call.item)};
  if (job->source) STRAKE_TRY(compile(policy, &run));
  strake_cpu_log_plan(&plan, job->source ? "compiled" : cpu->loops->name);

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_parallel_for(&plan, n, plan.call.item,
                          plan.prefetch ? transform_ahead : transform_range, &run);
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}
