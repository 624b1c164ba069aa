#include "backend/cpu/scan/tile.h"
#include "policy/error.h"

typedef struct whole_scan {
  strake_scan_setup setup;
  strake_tile_pass pass;
} whole_scan;

static void run(void *context, char *memory) {
  whole_scan *scan = context;
  strake_scan_read_init(&scan->setup);
  strake_scan_range(&scan->pass, 0, memory);
}

strake_status strake_cpu_scan(strake_policy *policy, const strake_scan_job *given) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  strake_scan_job job = *given;
  job.n = strake_host_limited(policy, job.n, job.limit);
  const strake_algorithm algorithm = strake_scan_is_reduction(&job) ? STRAKE_REDUCE : STRAKE_SCAN;
  whole_scan scan;
  STRAKE_TRY(strake_scan_prepare(&scan.setup, cpu, &job, algorithm));
  strake_cpu_plan plan = strake_scan_plan(&scan.setup, cpu, algorithm, 0, 0);
  scan.pass = strake_scan_pass(&scan.setup, &plan, job.n);
  strake_scan_log_plan(&scan.setup, &plan);
  return strake_cpu_run(cpu, plan.threads, strake_tile_pass_bytes(&scan.pass), run, &scan);
}
