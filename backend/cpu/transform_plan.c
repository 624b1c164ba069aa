#include "backend/cpu/transform_plan.h"

#include "policy/arithmetic.h"
#include "policy/types.h"

static size_t widest_in_memory(const strake_view *views, size_t count) {
  size_t widest = 0;
  for (size_t k = 0; k < count; k++)
    if (strake_view_in_memory(views[k]))
      widest = strake_max(widest, strake_type_size(views[k].type));
  return widest;
}

/* A call goes by its widest item in memory, or by an index if it has none. */
static strake_tuning_key describe_call(strake_algorithm algorithm,
                                       const strake_transform_job *job) {
  const size_t widest =
      strake_max(widest_in_memory(job->in, job->inputs), widest_in_memory(job->out, job->outputs));
  return (strake_tuning_key){
      .algorithm = algorithm,
      .item = widest ? widest : sizeof(uint64_t),
      .type = strake_type_name(job->outputs ? job->out[0].type : job->in[0].type),
      .op = job->fn};
}

bool strake_cpu_writes_whole_arrays(const strake_transform_job *job) {
  for (size_t k = 0; k < job->outputs; k++)
    if (job->out[k].kind != STRAKE_VIEW_ARRAY || job->out[k].stride > STRAKE_MAX_STREAMED_ITEM)
      return false;
  return job->outputs > 0 && !job->when;
}

strake_cpu_plan strake_cpu_plan_transform(const strake_cpu_policy *cpu, strake_algorithm algorithm,
                                          const strake_transform_job *job, size_t n) {
  const size_t footprint =
      strake_cpu_footprint(job->in, job->inputs) + strake_cpu_footprint(job->out, job->outputs);
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, describe_call(algorithm, job), n, footprint);
  /* Streaming saves the read of a line that is about to be overwritten, but not of an input's. */
  plan.stream = plan.stream && strake_cpu_writes_whole_arrays(job) && !strake_cpu_is_in_place(job);
  return plan;
}
