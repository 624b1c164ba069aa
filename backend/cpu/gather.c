#include "backend/host/gather.h"

#include "backend/cpu/threads/parallel_for.h"
#include "backend/host/counts.h"

static void run_range(const void *job, size_t member, size_t first, size_t count) {
  (void)member;
  strake_gather_range(job, first, count);
}

strake_status strake_cpu_gather(strake_policy *policy, const strake_gather_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  strake_tuning_key key = {.algorithm = STRAKE_TRANSFORM};
  for (size_t j = 0; j < job->columns; j++) key.item += strake_type_size(job->column[j].to.type);
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, key, n, 2 * key.item);
  plan.stream = plan.prefetch = false;
  strake_cpu_log_plan(&plan, "gather");
  if (!strake_cpu_only_warms_up(cpu, plan.threads))
    strake_cpu_parallel_for(&plan, n, key.item, run_range, job);
  return STRAKE_OK;
}
