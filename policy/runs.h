/* What the backends ask of a reduce_by_key job. */
#ifndef STRAKE_POLICY_RUNS_H
#define STRAKE_POLICY_RUNS_H

#include <strake/backend.h>

#include "policy/types.h"

/* Whether it sums one integer over and over, so that a run's total follows from its length. */
static inline bool strake_is_encoding(const strake_scan_job *job) {
  return job->op == STRAKE_OP_ADD && strake_type_is_integer(job->accumulator) && !job->map &&
         job->in[0].kind == STRAKE_VIEW_VALUE;
}

/* The item size that its tuning goes by: the keys, and but for an encoding the accumulator. */
static inline size_t strake_run_item_bytes(const strake_reduce_by_key_job *job) {
  size_t bytes = strake_is_encoding(&job->scan) ? 0 : strake_type_size(job->scan.accumulator);
  for (size_t k = 0; k < job->key_count; k++) bytes += strake_type_size(job->keys[k].type);
  return bytes;
}

#endif
