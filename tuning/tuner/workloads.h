/* The call that the tuner times for each algorithm, and the sizes that it times it at. */
#ifndef STRAKE_TUNER_WORKLOADS_H
#define STRAKE_TUNER_WORKLOADS_H

#include <strake/strake.h>

#include "tuning/tuner/space.h"
#include "tuning/tuner/workload.h"

/* How an algorithm is tuned on one kind of target. */
typedef struct strake_sweep {
  const strake_grid *grid; /* NULL: it is not tuned there */
  strake_proposer *propose;
} strake_sweep;

typedef struct strake_workload_entry {
  strake_sweep gpu, cpu;
  /* Sets a typical type for the item size, and any source that it needs. NULL: it has no type. */
  strake_status (*choose_type)(strake_workload *workload);
  /* Makes the call. `in` and `out` have the workload's type and footprint. */
  strake_status (*run)(strake_policy *policy, const strake_workload *workload, strake_view in,
                       strake_view out);
  bool needs_random_bits; /* in its input, since its time depends on the values */
  /* Optional: fills the n items of the whole input array, for a call that needs them in order. */
  strake_status (*prepare)(strake_policy *policy, const strake_workload *workload, strake_view in,
                           size_t n);
  /* Set if the size measures one row of an array: the footprint is a multiple of this. */
  size_t (*row_unit)(const strake_workload *workload);
} strake_workload_entry;

extern const strake_workload_entry strake_workloads[STRAKE_ALGORITHM_COUNT];

const strake_sweep *strake_sweep_of(strake_algorithm algorithm, uint32_t target);

/* Completes a workload whose algorithm, item and size are set, shrinking it to fit `array_bytes`.
 * One with no type gets a typical one. */
strake_status strake_workload_complete(size_t array_bytes, strake_workload *workload);

/* The same calls and kernels, on at most `bytes`. */
strake_workload strake_workload_shrunk(strake_workload workload, size_t bytes);

strake_status strake_workload_run(strake_policy *policy, const strake_workload *workload,
                                  const char *input, char *output);

#endif
