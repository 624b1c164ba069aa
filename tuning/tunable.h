/* What the tuner needs from a backend, beyond its vtable. */
#ifndef STRAKE_TUNING_TUNABLE_H
#define STRAKE_TUNING_TUNABLE_H

#include <strake/backend.h>

#include "tuning/lookup.h"

typedef struct strake_hardware {
  uint32_t target;
  char name[STRAKE_ROW_TEXT_SIZE];
  const strake_tuning *tuning; /* the policy's */
} strake_hardware;

typedef struct strake_timed_work {
  strake_status (*run)(strake_policy *policy, void *context);
  void *context;
} strake_timed_work;

typedef struct strake_tunable {
  const strake_backend *backend;
  strake_status (*describe)(strake_policy *policy, strake_hardware *hardware);
  /* Makes an idle policy go by `tuning` alone, which it retains. */
  strake_status (*retune)(strake_policy *policy, strake_tuning *tuning);
  /* How long the hardware takes over one run of the work. */
  strake_status (*time)(strake_policy *policy, strake_timed_work work, double *seconds);
} strake_tunable;

/* NULL if the policy's backend has nothing to tune. Defined in backend/builtin.c. */
const strake_tunable *strake_tunable_of(const strake_policy *policy);

#endif
