#include "backend/host/search.h"

#include "backend/cpu/threads/parallel_for.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "tuning/order_keys.h"

static void run_range(const void *search, size_t member, size_t first, size_t count) {
  (void)member;
  strake_search_range(search, first, count);
}

strake_status strake_cpu_search(strake_policy *policy, const strake_search_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  strake_host_search search;
  STRAKE_TRY(strake_search_prepare(policy, job, &search));
  strake_cpu_plan plan = strake_cpu_plan_call(
      cpu, strake_order_key(STRAKE_SEARCH, &job->order, search.n), search.n, 0);
  plan.stream = plan.prefetch = plan.in_shares = false;
  strake_cpu_log_plan(&plan, job->order.less ? "compiled" : "baseline");

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_parallel_for(&plan, search.n, plan.call.item, run_range, &search);
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}
