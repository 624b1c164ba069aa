/* The search for one row's settings, a step at a time. */
#ifndef STRAKE_TUNER_SEARCH_H
#define STRAKE_TUNER_SEARCH_H

#include "policy/clock.h"
#include "tuning/tunable.h"
#include "tuning/tuner/arrays.h"
#include "tuning/tuner/space.h"
#include "tuning/tuner/workloads.h"

typedef struct strake_tuner {
  strake_policy *policy;
  const strake_tunable *tunable;
  const strake_space *space;
  strake_hardware hardware;
  strake_arrays arrays;
  double deadline; /* in strake_seconds() */
} strake_tuner;

typedef struct strake_cell {
  strake_workload workload;
  strake_row best;
  double seconds_before; /* 0 until the cell is measured */
  double seconds;
  size_t candidates;
  size_t rejected;
} strake_cell;

/* Tries the algorithm's proposals for this step, and keeps a winner that holds up when timed again.
 */
strake_status strake_search_step(const strake_tuner *tuner, unsigned step, strake_cell *cell);

#endif
