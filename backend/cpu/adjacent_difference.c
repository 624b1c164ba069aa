#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/vector/loops.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "policy/operators.h"
#include "policy/types.h"

static void run_range(const void *differences, size_t member, size_t first, size_t count) {
  (void)member;
  strake_differences_run(differences, first, count);
}

strake_status strake_cpu_adjacent_difference(strake_policy *policy,
                                             const strake_adjacent_difference_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  const strake_tuning_key key = {
      .algorithm = STRAKE_ADJACENT_DIFFERENCE,
      .item = strake_type_size(job->out.type),
      .type = strake_type_name(job->out.type),
      .op = job->user_op ? job->user_op : strake_builtin_operator_name(job->op)};
  strake_cpu_plan plan = strake_cpu_plan_call(
      cpu, key, n, strake_cpu_footprint(&job->in, 1) + strake_cpu_footprint(&job->out, 1));
  plan.stream = plan.prefetch = false;
  strake_differences differences;
  STRAKE_TRY(strake_differences_prepare(policy, job, cpu->loops->differences, &differences));
  strake_cpu_log_plan(&plan, job->user_op ? "compiled" : cpu->loops->name);

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_parallel_for(&plan, n, key.item, run_range, &differences);
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}
