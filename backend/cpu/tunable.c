#include <stdio.h>
#include <string.h>

#include "backend/cpu/policy.h"
#include "policy/clock.h"
#include "policy/cores.h"
#include "policy/error.h"

/* Long enough for the clock, and for the pool to stay awake as it does in a busy program. */
static const double shortest_batch_seconds = 300e-6;

static strake_status describe(strake_policy *base, strake_hardware *hardware) {
  const strake_cpu_policy *policy = (const strake_cpu_policy *)base;
  char name[STRAKE_ROW_TEXT_SIZE - 32];
  strake_cpu_name(name, sizeof name);
  snprintf(hardware->name, sizeof hardware->name, "%s, %zu threads", name, policy->threads);
  hardware->target = STRAKE_TARGET_CPU;
  hardware->tuning = policy->tuning;
  return STRAKE_OK;
}

static strake_status time_work(strake_policy *policy, strake_timed_work work, double *seconds) {
  const double start = strake_seconds();
  size_t runs = 0;
  do {
    STRAKE_TRY(work.run(policy, work.context));
    runs++;
    *seconds = strake_seconds() - start;
  } while (*seconds < shortest_batch_seconds);
  *seconds /= (double)runs;
  return STRAKE_OK;
}

const strake_tunable strake_cpu_tunable = {&strake_cpu_backend, describe, strake_cpu_retune,
                                           time_work};
