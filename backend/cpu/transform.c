#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/toolchain.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "policy/types.h"

/* A streaming kernel holds a batch of each output on its stack. */
enum { MAX_STREAMED_ITEM = 64 };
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

static size_t widest_in_memory(const strake_view *views, size_t count) {
  size_t widest = 0;
  for (size_t k = 0; k < count; k++)
    if (strake_view_in_memory(views[k]))
      widest = strake_max(widest, strake_type_size(views[k].type));
  return widest;
}

/* A call goes by its widest item in memory, or by an index if it has none. */
static strake_tuning_key describe_call(const strake_transform_job *job) {
  const size_t widest =
      strake_max(widest_in_memory(job->in, job->inputs), widest_in_memory(job->out, job->outputs));
  return (strake_tuning_key){
      .algorithm = STRAKE_TRANSFORM,
      .item = widest ? widest : sizeof(uint64_t),
      .type = strake_type_name(job->outputs ? job->out[0].type : job->in[0].type),
      .op = job->fn};
}

static bool writes_whole_arrays(const strake_transform_job *job) {
  for (size_t k = 0; k < job->outputs; k++)
    if (job->out[k].kind != STRAKE_VIEW_ARRAY || job->out[k].stride > MAX_STREAMED_ITEM)
      return false;
  return job->outputs > 0 && !job->when;
}

/* Both loops are compiled together, so that a new size or address never needs the compiler. */
static strake_status compile(transform_run *run) {
  strake_kernel_request request = {.key = {.toolchain = &strake_host_toolchain,
                                           .text = &text,
                                           .constants = {writes_whole_arrays(run->job)}}};
  strake_bind_transform(run->job, &request.binding);
  const void *loaded;
  STRAKE_TRY(strake_jit_kernel(&request, &loaded));
  const strake_cpu_transform_kernel *kernel = loaded;
  run->compiled = run->stream ? kernel->run_streaming : kernel->run;
  return STRAKE_OK;
}

strake_status strake_cpu_transform(strake_policy *policy, const strake_transform_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  const size_t footprint =
      strake_cpu_footprint(job->in, job->inputs) + strake_cpu_footprint(job->out, job->outputs);
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, describe_call(job), n, footprint);
  /* Streaming saves the read of a line that is about to be overwritten, but not of an input's. */
  plan.stream = plan.stream && writes_whole_arrays(job) && !strake_cpu_is_in_place(job);
  plan.prefetch = plan.prefetch && !plan.stream; /* each stretch would end with a fence */
  transform_run run = {.job = job,
                       .loops = cpu->loops,
                       .stream = plan.stream,
                       .stretch = strake_floor_power_of_two(STRETCH_BYTES / plan.call.item)};
  if (job->source) STRAKE_TRY(compile(&run));
  strake_cpu_log_plan(&plan, job->source ? "compiled" : cpu->loops->name);

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_parallel_for(&plan, n, plan.call.item,
                          plan.prefetch ? transform_ahead : transform_range, &run);
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}
