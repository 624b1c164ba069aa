/* Checks that a candidate's result has the bits of the row in force. */
#ifndef STRAKE_TUNER_CHECK_H
#define STRAKE_TUNER_CHECK_H

#include "tuning/tuner/arrays.h"
#include "tuning/tuner/workloads.h"

typedef struct strake_reference {
  const strake_workload *workload;
  const strake_arrays *arrays;
  bool is_on_host;
  /* Bytes of an item that no backend promises: padding, NaN payloads, library functions. */
  bool is_unspecified[STRAKE_MAX_ACCUMULATOR_SIZE];
} strake_reference;

/* Runs the workload into arrays->expected, and compares its start with the seq backend's. */
strake_status strake_reference_make(strake_policy *policy, strake_reference *reference);

/* Runs the workload into arrays->out. */
strake_status strake_reference_check(strake_policy *candidate, const strake_reference *reference,
                                     bool *matches);

#endif
